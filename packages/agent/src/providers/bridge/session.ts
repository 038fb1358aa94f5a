import fs from 'node:fs';
import { referenceTo, type AttributeSchema, type ResourceSchema } from '@bunraku/catalog';
import { RubyProcess } from '@bunraku/ruby';
import { Hash, messageOf, problem, stringify, type DiagnosticError, type LogLevel, type Value } from '@bunraku/values';
import { searchPath } from '../../system/command.ts';
import { findSource } from '../file/sources.ts';
import type { Attributes, ProviderContext, Resource } from '../provider.ts';
import { librariesOf } from './libraries.ts';

/** The official packages of Puppet and OpenVox bring their own Ruby, the only one that has their library. */
const PACKAGED_RUBY = '/opt/puppetlabs/puppet/bin';

/** What the transaction does itself, and Ruby must not do again. */
const OUR_METAPARAMETERS = new Set(['audit', 'stage', 'noop']);

export const attributesIn = (hash: Value | undefined): Attributes =>
  new Map(Array.from(hash as Hash, ([name, value]) => [stringify(name), value]));

const declarationOf = (resource: Resource): Hash =>
  Hash.of({
    type: resource.type,
    title: resource.title,
    parameters: new Hash([...resource.parameters].filter(([name]) => !OUR_METAPARAMETERS.has(name))),
    sensitive: [...resource.sensitive].filter((name) => resource.parameters.has(name)),
    tags: resource.declaration.tags,
    file: resource.declaration.file ?? null,
    line: resource.declaration.line ?? null,
    path: resource.containmentPath,
  });

const pathOf = ({ containmentPath }: Resource): string => `/${containmentPath.join('/')}`;

/** What Ruby types may ask about the run as a whole. */
function surroundingsOf(context: ProviderContext): Hash {
  const { catalog, vardir, facts, files } = context;
  const containers = catalog.resources.filter(({ type, kind }) => type === 'Class' || kind === 'defined_type');
  return Hash.of({
    vardir,
    facts,
    path: searchPath(),
    libraries: librariesOf(context),
    node: catalog.name,
    environment: catalog.environment,
    showDiff: files.showDiff ?? false,
    classes: catalog.classes,
    containers: containers.map(referenceTo),
  });
}

/** One Ruby child with Puppet's library loaded, shared by all bridged resources of a run. */
export class BridgeSession {
  /** Why there is no library, if there is none. */
  readonly unavailable: string | undefined;
  private ruby: RubyProcess | undefined;
  /** By the path under which Ruby logs them. */
  private readonly known = new Map<string, Resource>();
  private readonly downloads: string[] = [];
  private readonly caller = { answer: (name: string, args: readonly Value[]): undefined => this.receive(name, args) };

  constructor(private readonly context: ProviderContext) {
    const env = fs.existsSync(`${PACKAGED_RUBY}/ruby`)
      ? { ...process.env, PATH: `${PACKAGED_RUBY}:${process.env.PATH}` }
      : process.env;
    try {
      this.ruby = new RubyProcess({ script: 'bridge/main.rb', gems: true, env, neededBy: 'A Ruby type' });
      const reason = this.call('start', surroundingsOf(context));
      this.unavailable = typeof reason === 'string' ? reason : undefined;
    } catch (error) {
      this.unavailable = messageOf(error);
    }
  }

  call(operation: string, ...args: Value[]): Value {
    return this.usable().call(operation, args, this.caller);
  }

  /** For an operation in which a provider may fetch `puppet:` URLs. */
  perform(operation: string, ...args: Value[]): Promise<Value> {
    return this.usable().callAwaiting(operation, args, this.caller, (_fetch, [url]) => this.download(url as string));
  }

  /** Builds the resource in Ruby, which validates it. */
  declare(resource: Resource): Hash {
    this.known.set(pathOf(resource), resource);
    return this.call('declare', declarationOf(resource), this.context.isNoop(resource)) as Hash;
  }

  /** Shows Ruby the resources that it does not apply, for types that look at their neighbours. */
  mirrorTheRest(): void {
    const others = this.context.resources.all().filter((resource) => !this.known.has(pathOf(resource)));
    for (const resource of others) this.known.set(pathOf(resource), resource);
    if (others.length > 0) this.call('mirror', others.map(declarationOf));
  }

  schemaOf(type: string): ResourceSchema | undefined {
    const schema = this.call('schema', type) as Hash | null;
    if (!schema) return undefined;
    const attributes = schema.get('attributes') as [string, AttributeSchema['kind'], string][];
    return {
      name: type,
      doc: schema.get('doc') as string,
      attributes: new Map(attributes.map(([name, kind, doc]) => [name, { kind, doc }])),
      namevars: schema.get('namevars') as string[],
      isomorphic: schema.get('isomorphic') !== false,
      parseTitle: (title) => {
        const parts = this.call('parse_title', type, title);
        return parts === null ? undefined : (attributesIn(parts) as ReadonlyMap<string, string>);
      },
    };
  }

  close(): void {
    if (this.unavailable === undefined && this.ruby?.isRunning) this.call('finish');
    this.ruby?.close();
    for (const file of this.downloads.splice(0)) fs.rmSync(file, { force: true });
  }

  /** `need` says why something is not done natively. */
  missingLibrary(need = 'This is written in Ruby'): DiagnosticError {
    const remedy = 'Install puppet-agent or openvox-agent, or Ruby and the openvox gem; no service of theirs need run';
    const message = `${need}, so it needs the Puppet or OpenVox library (${this.unavailable}). ${remedy}`;
    return problem('bridge-unavailable', message);
  }

  private usable(): RubyProcess {
    if (this.unavailable === undefined && this.ruby) return this.ruby;
    throw this.missingLibrary();
  }

  /** The path of a copy that lasts for the run; null if there is no such file. */
  private async download(url: string): Promise<string | null> {
    const { files, vardir } = this.context;
    const query = { links: 'follow', checksumType: 'sha256', sourcePermissions: 'ignore' } as const;
    const source = await findSource(url, query, { files });
    if (!source) return null;
    if (source.type !== 'file') throw problem('bad-source', `A Ruby type can fetch only files, and ${url} is not one`);
    const copy = `${vardir}/bridge-download-${this.downloads.length}`;
    this.downloads.push(copy);
    fs.mkdirSync(vardir, { recursive: true });
    fs.writeFileSync(copy, '', { mode: 0o600 });
    for await (const piece of await source.content()) fs.appendFileSync(copy, piece);
    return copy;
  }

  private receive(operation: string, args: readonly Value[]): undefined {
    if (operation === 'fetch')
      throw problem('bad-source', 'A Ruby type cannot fetch puppet: URLs while it is validated');
    if (operation === 'amend') {
      const [type, title, parameters, sensitive] = args as [string, string, Hash, string[]];
      this.context.resources.find(type, title)?.amend(attributesIn(parameters), sensitive);
      return;
    }
    const [level, message, source] = args as [LogLevel, string, string];
    const [, path = '', property] = /^(.+\])(?:\/(\w+))?$/s.exec(source) ?? [];
    const resource = this.known.get(path);
    if (resource) resource.log(level, message, property);
    else this.context.log({ level, message, source: source === 'Puppet' ? undefined : source });
  }
}
