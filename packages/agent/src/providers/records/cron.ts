import fs from 'node:fs';
import os from 'node:os';
import { bytesOf, problem, textOf } from '@bunraku/values';
import { commandOutput, runCommand } from '../../system/command.ts';
import { userNamed } from '../../system/named-accounts.ts';
import { attributesOf } from '../changes.ts';
import { needsCommand } from '../needs-command.ts';
import { ParameterReader } from '../parameter-reader.ts';
import type { Attributes, Provider, ProviderContext, Resource } from '../provider.ts';
import { isUnnamed, parseCrontab, printJob, SETTING, TIME_FIELDS } from './crontab-format.ts';
import { recordProvider, type RecordSpec } from './record-provider.ts';
import type { Fields } from './record-tables.ts';

interface JobSpec extends RecordSpec {
  readonly user: string;
}

const SPOOLS = ['/var/spool/cron/crontabs', '/var/spool/cron/tabs', '/var/spool/cron'];
const SPECIALS = [
  'reboot',
  'yearly',
  'annually',
  'monthly',
  'weekly',
  'daily',
  'midnight',
  'hourly',
  'absent',
] as const;
const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
const MONTHS = [
  'january',
  'february',
  'march',
  'april',
  'may',
  'june',
  'july',
  'august',
  'september',
  'october',
  'november',
  'december',
];

/** An empty list stands for `*`. `names` count up from `low`. */
function timesOf(
  reader: ParameterReader,
  field: string,
  low: number,
  high: number,
  names: string[] = [],
): string[] | undefined {
  const times = reader.allMatching(field, /^/, `a valid ${field}`);
  if (times?.some((time) => time === '*' || time === 'absent')) return [];
  return times?.map((time) => {
    if (/^(\*\/\d+|\d+-\d+(\/\d+)?)$/.test(time)) return time;
    if (/^\d+$/.test(time) && Number(time) >= low && Number(time) <= high) return time;
    const index = names.findIndex((name) => [name, name.slice(0, 3)].includes(time.toLowerCase()));
    if (index < 0) throw reader.invalid(field, `${time} is not a valid ${field}`);
    return String(low + index);
  });
}

function validate(resource: Resource): JobSpec {
  const reader = new ParameterReader(resource);
  const special = reader.choice('special', SPECIALS)?.replace('absent', '');
  const command = reader.strings('command')?.[0]?.trim();
  if (command?.includes('\n')) throw reader.invalid('command', 'a job must fit on one line');
  const environment = reader
    .strings('environment', /\S/, 'settings such as PATH=/bin')
    ?.flatMap((settings) => settings.split(/\r?\n/))
    .filter((setting) => setting !== 'absent' && setting.trim() !== '');
  if (environment?.some((setting) => !SETTING.test(setting))) {
    throw reader.invalid('environment', 'expects settings such as PATH=/bin, one to a line');
  }
  const fields: Fields = {
    command,
    special,
    minute: timesOf(reader, 'minute', 0, 59),
    hour: timesOf(reader, 'hour', 0, 23),
    weekday: timesOf(reader, 'weekday', 0, 7, WEEKDAYS),
    month: timesOf(reader, 'month', 1, 12, MONTHS),
    monthday: timesOf(reader, 'monthday', 1, 31),
    environment,
  };
  const clash = special ? TIME_FIELDS.find((field) => fields[field]?.length) : undefined;
  if (clash) throw reader.invalid('special', `cannot specify both a special schedule and a value for ${clash}`);
  // Times take the place of a special schedule that the job has now, which would otherwise hide them for ever.
  const isTimed = TIME_FIELDS.some((field) => fields[field]?.length);
  const owner = ['user', 'target'].find((name) => reader.isSet(name));
  return {
    name: reader.singleLine('name') ?? reader.missing('name'),
    ensure: reader.impliedPresence(['command', 'special', 'user', 'target'], [...TIME_FIELDS, 'environment']),
    fields: isTimed ? { ...fields, special: '' } : fields,
    user: owner ? reader.operand(owner) : os.userInfo().username,
  };
}

/** Puppet writes a line that `crontab` rejects. To take it for `*` would run the job far more often than was meant. */
function refuseEmptyTimes(resource: Resource): void {
  const reader = new ParameterReader(resource);
  const empty = TIME_FIELDS.find((field) => reader.texts(field)?.length === 0);
  if (empty && reader.presence() !== 'absent') throw reader.unexpected(empty, "at least one value, or '*'");
}

/** Only root may say `-u`. */
const crontab = (user: string, action: string): string[] =>
  user === os.userInfo().username ? ['crontab', action] : ['crontab', '-u', user, action];

async function read(user: string): Promise<string> {
  // The user may be created later in the run.
  if (!userNamed(user)) return '';
  const { status, stdout, stderr } = await runCommand(crontab(user, '-l'), { encoding: 'latin1' });
  if (status === 0) return textOf(Buffer.from(stdout, 'latin1'));
  // The second is BusyBox's way to say it.
  if (/no crontab for|can't open '[^']*': No such file/.test(stderr)) return '';
  throw problem('command-failed', `Could not read the crontab of ${user}: ${stderr.trim()}`);
}

function usersWithCrontabs(): string[] {
  const spool = SPOOLS.find((folder) => fs.existsSync(folder));
  if (process.geteuid!() !== 0 || spool === undefined) return [os.userInfo().username];
  const files = fs.readdirSync(spool, { withFileTypes: true });
  return files.flatMap((file) => (file.isFile() && !file.name.startsWith('.') ? [file.name] : []));
}

/** A job written by hand is taken for a resource that has its command and agrees on the times that it gives. */
const describes = (spec: JobSpec, name: string, fields: Fields): boolean =>
  isUnnamed(name) &&
  spec.fields.command !== undefined &&
  ['command', 'special', ...TIME_FIELDS].every((field) => {
    const wanted = spec.fields[field];
    return wanted === undefined || String(wanted) === String(fields[field] ?? '');
  });

const needsName = ({ fields }: JobSpec): boolean => Boolean(fields.environment?.length);

function declarationOf({ name, user }: JobSpec, ensure: string, fields: Fields = {}): Attributes {
  return attributesOf({ ...fields, special: fields.special === '' ? 'absent' : fields.special, name, user, ensure });
}

export function cronProvider({ resources }: ProviderContext): Provider<JobSpec> {
  const provider = recordProvider<JobSpec>({
    providerName: 'crontab',
    validate: (resource) => {
      // Only the journal may write `*` as an empty list.
      if (resources.find('cron', resource.title) === resource) refuseEmptyTimes(resource);
      return validate(resource);
    },
    parse: parseCrontab,
    print: printJob,
    read,
    write: async (_target, text, { user }) => {
      await commandOutput(crontab(user, '-'), { input: bytesOf(text) });
    },
    targetOf: (spec) => spec.user,
    listedTargets: usersWithCrontabs,
    adopts: (spec, { name, fields }) => describes(spec, name, fields),
    // Only a name ties settings to their job; without it each run would add them again.
    needsName,
    unordered: ['environment'],
    undo: (_target, spec, current) => {
      const job = { ...spec, name: current && !needsName(spec) ? current.name : spec.name };
      const before = declarationOf(job, current ? 'present' : 'absent', current?.fields);
      return [{ kind: 'resource', before, after: declarationOf(job, spec.ensure ?? 'present', spec.fields) }];
    },
  });
  return {
    ...provider,
    readiness: needsCommand('crontab'),
    survey: {
      ...provider.survey!,
      // A job that a resource has adopted is managed although its name says otherwise, so it must not be purged.
      unmanaged: async () => {
        const specs = resources.ofType('cron').map(validate);
        return (await provider.survey!.instances!()).filter(({ title, parameters }) => {
          const fields = Object.fromEntries(parameters) as Fields;
          return !specs.some((spec) => spec.user === fields.target && describes(spec, title, fields));
        });
      },
    },
  };
}
