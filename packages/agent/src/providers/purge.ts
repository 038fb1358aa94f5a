// The `resources` type.
import fs from 'node:fs';
import { flatten, problem } from '@bunraku/values';
import { attributesOf } from './changes.ts';
import { ParameterReader } from './parameter-reader.ts';
import {
  IN_SYNC,
  type Attributes,
  type Generated,
  type Provider,
  type ProviderContext,
  type Resource,
} from './provider.ts';
import { keyTypeOf } from './records/key-types.ts';

interface PurgeSpec {
  readonly type: string;
  readonly purges: boolean;
  /** Users up to this uid are spared; `system` asks login.defs. */
  readonly sparedUpTo: number | 'system' | undefined;
  readonly sparedUids: readonly number[];
}

const ESSENTIAL_USERS = ['root', 'nobody', 'bin', 'noaccess', 'daemon', 'sys'];
const USUAL_LAST_SYSTEM_UID = 499;
/** What says where an instance lives. Its other properties could fail validation, and removal needs none of them. */
const LOCATORS = ['target', 'provider'];

function lastSystemUid(): number {
  const definitions = fs.existsSync('/etc/login.defs') ? fs.readFileSync('/etc/login.defs', 'utf8') : '';
  const first = /^\s*UID_MIN\s+(\d+)/m.exec(definitions)?.[1];
  return first === undefined ? USUAL_LAST_SYSTEM_UID : Number(first) - 1;
}

function sparedUidsOf(reader: ParameterReader): number[] {
  const uids = flatten(reader.resource.parameters.get('unless_uid') ?? []);
  if (uids.includes(null) || uids.includes(false)) throw reader.unexpected('unless_uid', 'uids');
  return reader.integers('unless_uid');
}

async function validate(resource: Resource, context: ProviderContext): Promise<PurgeSpec> {
  const reader = new ParameterReader(resource);
  const type = (reader.text('name') ?? resource.title).toLowerCase();
  const purges = reader.looseFlag('purge') ?? false;
  if (!(await context.providerOf(type)).survey?.instances && purges) {
    throw reader.invalid('purge', `Purging resources of type ${type} is not supported, since they cannot be listed`);
  }
  if (purges && type === 'service') throw reader.invalid('purge', 'A service cannot be made absent');
  const limit = resource.parameters.get('unless_system_user') ?? true;
  return {
    type,
    purges,
    sparedUpTo: limit === true ? 'system' : limit === false ? undefined : reader.integer('unless_system_user', 0),
    sparedUids: sparedUidsOf(reader),
  };
}

function sparesUser({ sparedUpTo, sparedUids }: PurgeSpec, name: string, state: Attributes): boolean {
  const uid = state.get('uid');
  if (typeof uid !== 'number') throw problem('unknown-uid', `Could not read the uid of ${name}`);
  const limit = sparedUpTo === 'system' ? lastSystemUid() : sparedUpTo;
  return sparedUids.includes(uid) || (limit !== undefined && (uid <= limit || ESSENTIAL_USERS.includes(name)));
}

async function generate(spec: PurgeSpec, context: ProviderContext): Promise<Generated[]> {
  const { type } = spec;
  if (!spec.purges) return [];
  const { survey } = await context.providerOf(type);
  const instances = (await (survey?.unmanaged?.() ?? survey?.instances?.())) ?? [];
  const managed = new Set(context.resources.ofType(type).flatMap(namesOf));
  // As in Puppet, the log keeps a purged user's uid, to which files may still belong.
  const removal = attributesOf({ ensure: 'absent', audit: type === 'user' ? 'uid' : undefined });
  return instances
    .filter(({ title }) => !managed.has(title) && !context.resources.find(type, title))
    .filter(({ title, parameters }) => type !== 'user' || !sparesUser(spec, title, parameters))
    .map(({ title, parameters }) => ({
      type,
      title,
      parameters: new Map([...removal, ...[...parameters].filter(([name]) => LOCATORS.includes(name))]),
      purging: true,
    }));
}

/** The titles under which a listing may show a resource whose own title is something else. */
function namesOf(resource: Resource): string[] {
  const reader = new ParameterReader(resource);
  const name = reader.text('name') ?? resource.title;
  return resource.type === 'sshkey' ? [`${name}@${keyTypeOf(reader)}`] : [name];
}

export const resourcesProvider = (context: ProviderContext): Provider<PurgeSpec> => ({
  validate: (resource) => validate(resource, context),
  generation: { generate: (spec) => generate(spec, context) },
  plan: () => IN_SYNC,
});
