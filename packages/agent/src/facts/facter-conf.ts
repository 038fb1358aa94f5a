/** Facter's settings file: what is blocked, what is cached, and where facts are looked for. */
import fs from 'node:fs';
import { flatten, Hash, problem, readSource, stringify, type Value } from '@bunraku/values';

/** Facter's names for groups of core facts. A fact's legacy names go with it. */
const GROUPS: Readonly<Record<string, readonly string[]>> = {
  EC2: ['ec2_metadata', 'ec2_userdata'],
  GCE: ['gce'],
  Xen: ['xen', 'xendomains'],
  'desktop management interface': ['dmi'],
  'file system': ['mountpoints', 'filesystems', 'partitions'],
  fips: ['fips_enabled'],
  id: ['identity'],
  kernel: ['kernel', 'kernelversion', 'kernelrelease', 'kernelmajversion'],
  load_average: ['load_averages'],
  'operating system': ['os'],
  processor: ['processors'],
  uptime: ['system_uptime'],
  virtualization: ['virtual', 'is_virtual', 'cloud'],
};

const SECONDS_IN: readonly (readonly [RegExp, number])[] = [
  [/^(ns|nanos?|nanoseconds?)$/, 1e-9],
  [/^(us|micros?|microseconds?)$/, 1e-6],
  [/^(|ms|mill?is?|milliseconds?)$/, 1e-3],
  [/^(s|seconds?)$/, 1],
  [/^(m|minutes?)$/, 60],
  [/^(h|hours?)$/, 3600],
  [/^(d|days?)$/, 86_400],
];

const textsOf = (value: Value | undefined): string[] => flatten(value ?? []).map(stringify);
const entriesOf = (value: Value | undefined): [Value, Value][] => (value instanceof Hash ? [...value] : []);

export class FacterConf {
  /** Given, they take the place of the system's folders. */
  readonly externalFolders: readonly string[] | undefined;
  readonly customFolders: readonly string[];
  /** Facts, parts of facts such as `os.selinux`, files of external facts, and the word `legacy`. */
  readonly blocked: ReadonlySet<string>;

  private readonly lifetimes = new Map<string, number>();

  private constructor(document: Hash, file?: string) {
    const setting = (section: string, key: string): Value | undefined =>
      entriesOf(document.get(section)).find(([name]) => name === key)?.[1];
    const membersOf = (name: string): readonly string[] => {
      const own = setting('fact-groups', name);
      return own === undefined ? (Object.hasOwn(GROUPS, name) ? GROUPS[name]! : [name]) : textsOf(own);
    };
    const external = textsOf(setting('global', 'external-dir'));
    this.externalFolders = external.length > 0 ? external : undefined;
    this.customFolders = textsOf(setting('global', 'custom-dir'));
    this.blocked = new Set(textsOf(setting('facts', 'blocklist')).flatMap(membersOf));
    for (const [group, lifetime] of flatten(setting('facts', 'ttls') ?? []).flatMap(entriesOf)) {
      const [, amount, unit = '?'] = /^(\d+) *(\w*)$/.exec(stringify(lifetime)) ?? [];
      const seconds = SECONDS_IN.find(([pattern]) => pattern.test(unit))?.[1];
      if (seconds === undefined) {
        throw problem(
          'bad-setting',
          `${file}: the time for ${stringify(group)} must be like '30 days', not '${stringify(lifetime)}'`,
        );
      }
      for (const name of membersOf(stringify(group))) {
        this.lifetimes.set(name, Math.max(Number(amount) * seconds, this.lifetimeOf(name)));
      }
    }
  }

  /** Of the first file that exists. */
  static async read(files: readonly string[]): Promise<FacterConf> {
    const file = files.find((one) => fs.existsSync(one));
    if (file === undefined) return new FacterConf(Hash.EMPTY);
    const { parseHocon } = await import('@bunraku/values/hocon');
    return new FacterConf(parseHocon(readSource(file)), file);
  }

  get cachedNames(): string[] {
    return [...this.lifetimes.keys()];
  }

  /** For how many seconds a fact, or a file of external facts, may be cached. */
  lifetimeOf(name: string): number {
    return this.lifetimes.get(name) ?? 0;
  }

  withoutBlocked(facts: Hash, prefix = ''): Hash {
    const kept = new Hash();
    for (const [key, value] of facts) {
      const name = prefix + stringify(key);
      if (this.blocked.has(name)) continue;
      const isTouched = value instanceof Hash && [...this.blocked].some((one) => one.startsWith(`${name}.`));
      const rest = isTouched ? this.withoutBlocked(value, `${name}.`) : value;
      if (!isTouched || (rest as Hash).size > 0) kept.set(key, rest);
    }
    return kept;
  }
}
