import fs from 'node:fs';
import { schemaFromRuby, type ResourceSchema, type RubyTypeDescription } from '@bunraku/catalog';
import { RubyProcess } from '@bunraku/ruby';
import { Hash, problem, Sensitive, type LogLevel, type Value } from '@bunraku/values';
import { searchPath } from '../../system/command.ts';
import { findSource } from '../file/sources.ts';
import type { ProviderContext, Resource } from '../provider.ts';
import { attributesIn, CatalogView, holds } from './catalog-view.ts';
import { librariesOf } from './libraries.ts';
import { answerAboutMachine, exceptionClassOf } from './machine-questions.ts';
import { callNative } from './native-calls.ts';
import { neighboursOf } from './neighbours.ts';
import { UNDOING } from './undo-record.ts';
import { machineCodec } from './value-questions.ts';

const pathOf = ({ containmentPath }: Resource): string => `/${containmentPath.join('/')}`;

/** One Ruby child with the stand-in loaded, shared by all the Ruby resources of a run. */
export class RubySession {
  private readonly ruby: RubyProcess;
  private readonly libraries: readonly string[];
  private readonly view: CatalogView;
  /** By the path under which Ruby logs them. */
  private readonly byPath = new Map<string, Resource>();
  private readonly secretive = new Set<Resource>();
  private readonly warned = new Set<string>();
  private readonly downloads: string[] = [];
  private readonly caller = {
    codec: machineCodec,
    exceptionClassOf,
    answer: (name: string, args: readonly Value[]): undefined => this.receive(name, args),
  };

  /** `neededBy` is named if there is no usable Ruby. */
  static async open(context: ProviderContext, neededBy: string): Promise<RubySession> {
    const session = new RubySession(context, neededBy);
    const { facts, catalog } = context;
    await session.call('start', facts, catalog.name, catalog.classes, searchPath());
    return session;
  }

  private constructor(
    private readonly context: ProviderContext,
    neededBy: string,
  ) {
    this.libraries = librariesOf(context);
    this.view = new CatalogView(context);
    this.ruby = new RubyProcess({ script: 'agent/main.rb', args: this.libraries, neededBy });
  }

  call(operation: string, ...args: Value[]): Promise<Value> {
    return this.ruby.callAwaiting(operation, args, this.caller, (question, details) => this.answer(question, details));
  }

  /** Builds the resource in Ruby, which validates it, and gives what it can do. */
  async declare(resource: Resource): Promise<Hash> {
    const { view } = this;
    this.byPath.set(pathOf(resource), resource);
    if (resource.sensitive.size > 0 || holds([...resource.parameters.values()], Sensitive))
      this.secretive.add(resource);
    view.declaring = resource;
    try {
      const undoing = resource.parameters.get(UNDOING) ?? null;
      const traits = await this.call('declare', view.declarationOf(resource), this.context.isNoop(resource), undoing);
      view.declared.add(resource);
      return traits as Hash;
    } finally {
      view.declaring = undefined;
    }
  }

  async schemaOf(type: string): Promise<ResourceSchema> {
    const description = (await this.call('describe_type', type)) as RubyTypeDescription;
    const schema = schemaFromRuby(type, description, (title) =>
      this.ruby.call('parse_title', [type, title], this.caller),
    );
    this.view.schemas.set(type, schema);
    return schema;
  }

  async close(): Promise<void> {
    try {
      if (this.ruby.isRunning) await this.call('finish');
    } finally {
      if (this.ruby.isRunning) await this.ruby.leaveBy('leave');
      for (const file of this.downloads.splice(0)) fs.rmSync(file, { force: true });
    }
  }

  private async answer(question: string, args: readonly Value[]): Promise<Value> {
    const [first, second] = args;
    switch (question) {
      case 'find_resource':
        return this.view.find(first as string, second as string);
      case 'resources_of_type':
        return this.view.ofType(first as string);
      case 'resources_after':
        return this.view.after(first as number);
      case 'applies_natively':
        return this.context.isNative(first as string, second as string | null);
      case 'neighbours': {
        const graph = this.context.graph();
        return graph ? neighboursOf(graph, ...(args as [string, boolean, boolean])) : null;
      }
      case 'fetch':
        return this.download(first as string);
      case 'call_native':
        return callNative(first as string, args.slice(1), this.context);
      default:
        return answerAboutMachine(question, args, this.setting, this.libraries);
    }
  }

  private readonly setting = (name: string): Value | undefined => {
    const { catalog, facts, setting } = this.context;
    if (name === 'environment') return catalog.environment;
    return name === 'puppetversion' ? facts.get(name) : setting(name);
  };

  /** The path of a copy that lasts for the run; null if there is no such file. */
  private async download(url: string): Promise<string | null> {
    const { files, vardir } = this.context;
    const query = { links: 'follow', checksumType: 'sha256', sourcePermissions: 'ignore' } as const;
    const source = await findSource(url, query, { files });
    if (!source) return null;
    if (source.type !== 'file') throw problem('bad-source', `A Ruby type can fetch only files, and ${url} is not one`);
    const copy = `${vardir}/ruby-download-${this.downloads.length}`;
    this.downloads.push(copy);
    fs.mkdirSync(vardir, { recursive: true });
    fs.writeFileSync(copy, '', { mode: 0o600 });
    for await (const piece of await source.content()) fs.appendFileSync(copy, piece);
    return copy;
  }

  private receive(operation: string, args: readonly Value[]): undefined {
    if (operation === 'amend') {
      const [type, title, parameters, sensitive] = args as [string, string, Hash, string[]];
      this.context.resources.find(type, title)?.amend(attributesIn(parameters), sensitive);
    } else if (operation === 'end_run') {
      this.context.endRun();
    } else if (operation === 'log') {
      this.log(...(args as [LogLevel, string, string | null]));
    } else if (operation === 'warn_once') {
      const [kind, key, message] = args as [string, string, string];
      if (this.warned.size < this.warned.add(`${kind} ${key}`).size) this.log('warning', message, null);
    } else {
      throw new Error(`Ruby asked '${operation}' while it read a title`);
    }
  }

  /** A provider may repeat any resource's secret, as in the command line that it runs. */
  private log(level: LogLevel, text: string, source: string | null): void {
    const message = [...this.secretive].reduce((scrubbed, resource) => resource.scrub(scrubbed), text);
    const [, path = '', property] = /^(.+\])(?:\/(\w+))?$/s.exec(source ?? '') ?? [];
    const resource = this.byPath.get(path);
    if (resource) resource.log(level, message, property);
    else this.context.log({ level, message, source: source ?? undefined });
  }
}
