import fs from 'node:fs';
import type { AttributeSchema, ResourceSchema } from '@bunraku/catalog';
import { RubyProcess } from '@bunraku/ruby';
import { Hash, messageOf, problem, stringify, type LogLevel, type Value } from '@bunraku/values';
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
  });

/** One Ruby child with Puppet's library loaded, shared by all bridged resources of a run. */
export class BridgeSession {
  /** Why there is no library, if there is none. */
  readonly unavailable: string | undefined;
  private ruby: RubyProcess | undefined;
  /** By reference. */
  private readonly known = new Map<string, Resource>();

  constructor(private readonly context: ProviderContext) {
    const env = fs.existsSync(`${PACKAGED_RUBY}/ruby`)
      ? { ...process.env, PATH: `${PACKAGED_RUBY}:${process.env.PATH}` }
      : process.env;
    try {
      this.ruby = new RubyProcess({ script: 'bridge/main.rb', gems: true, env, neededBy: 'A Ruby type' });
      const reason = this.call('start', context.vardir, librariesOf(context), context.facts);
      this.unavailable = typeof reason === 'string' ? reason : undefined;
    } catch (error) {
      this.unavailable = messageOf(error);
    }
  }

  call(operation: string, ...args: Value[]): Value {
    if (this.unavailable !== undefined || !this.ruby) {
      const remedy =
        'Install puppet-agent or openvox-agent, or Ruby and the openvox gem; no service of theirs need run';
      throw problem(
        'bridge-unavailable',
        `This is written in Ruby and needs the Puppet or OpenVox library (${this.unavailable}). ${remedy}`,
      );
    }
    return this.ruby.call(operation, args, { answer: (name, values) => void this.receive(name, values) });
  }

  /** Builds the resource in Ruby, which validates it. */
  declare(resource: Resource): Hash {
    this.known.set(resource.ref, resource);
    return this.call('declare', declarationOf(resource), this.context.isNoop(resource)) as Hash;
  }

  /** Shows Ruby the resources that it does not apply, for types that look at their neighbours. */
  mirrorTheRest(): void {
    const others = this.context.resources.all().filter(({ ref }) => !this.known.has(ref));
    for (const resource of others) this.known.set(resource.ref, resource);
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
  }

  private receive(operation: string, args: readonly Value[]): void {
    if (operation === 'amend') {
      const [type, title, parameters, sensitive] = args as [string, string, Hash, string[]];
      this.context.resources.find(type, title)?.amend(attributesIn(parameters), sensitive);
      return;
    }
    const [level, message, source] = args as [LogLevel, string, string];
    // Ruby's catalog has no classes, so its paths are `/Type[title]/property` and ours must be put in their place.
    const [, ref = '', property] = /^\/?(.+\])(?:\/(\w+))?$/s.exec(source) ?? [];
    const resource = this.known.get(ref);
    if (resource) resource.log(level, message, property);
    else this.context.log({ level, message, source: source === 'Puppet' ? undefined : source });
  }
}
