import { referenceTo, type CatalogResource, type ResourceSchema } from '@bunraku/catalog';
import { placeOfResource } from '@bunraku/catalog/graph';
import { Hash, isArray, LOG_LEVELS, messageOf, problem, Sensitive } from '@bunraku/values';
import type { LogEntry, LogLevel, Value } from '@bunraku/values';
import { ParameterReader } from '../providers/parameter-reader.ts';
import type { Attributes, Provider, Resource } from '../providers/provider.ts';

export const REDACTED = '[redacted]';
/** Shorter secrets would blank out parts of ordinary words. */
const MIN_SCRUBBED_LENGTH = 3;
const LEVEL_NAMES = [...LOG_LEVELS, 'verbose'] as const;
const NOTHING: ReadonlySet<string> = new Set();

export interface Surroundings {
  /** The run's setting, which a resource's own overrides. */
  readonly noop: boolean;
  /** From the stage down to the resource itself. */
  containmentPath(declaration: CatalogResource): readonly string[];
  log(entry: LogEntry, about?: CatalogResource): void;
}

function secretsIn(value: Value, isSecret: boolean): string[] {
  if (value instanceof Sensitive) return secretsIn(value.value, true);
  if (isArray(value)) return value.flatMap((item) => secretsIn(item, isSecret));
  if (value instanceof Hash) return secretsIn([...value.values()], isSecret);
  return isSecret && (typeof value === 'string' || typeof value === 'number') ? [String(value).trim()] : [];
}

/** The forms in which a command may print a secret: whole, one line of it, or the value alone of a NAME=VALUE. */
function partsOf(secret: string, parameter: string): string[] {
  const whole = parameter === 'environment' ? [secret, secret.slice(secret.indexOf('=') + 1).trim()] : [secret];
  const lines = secret.includes('\n') && parameter === 'environment' ? whole.at(-1)!.split('\n') : [];
  return [...whole, ...lines.map((line) => line.trim())];
}

/** A resource together with the provider that serves it. */
export class RunResource implements Resource {
  readonly ref: string;
  readonly type: string;
  readonly title: string;
  readonly parameters = new Map<string, Value>();
  sensitive: ReadonlySet<string> = NOTHING;
  loglevel: LogLevel = 'notice';
  noop = false;
  provider!: Provider;
  /** What the provider made of it; good only while `validated`. */
  spec: unknown;
  validated = false;
  /** It holds Deferred values that wait for its turn. */
  unresolved = false;
  purging = false;
  unjournaled = false;
  /** The resource that the catalog declares: this one, or the one that it was generated from. */
  origin: RunResource = this;
  /** Set on an origin whose changes were rolled back, and are not to be made again. */
  held = false;

  constructor(
    readonly declaration: CatalogResource,
    readonly schema: ResourceSchema | undefined,
    private readonly surroundings: Surroundings,
  ) {
    this.ref = referenceTo(declaration);
    this.type = schema?.name ?? declaration.type.toLowerCase();
    this.title = declaration.title;
    this.amend(declaration.parameters, declaration.sensitiveParameters);
  }

  amend(parameters: Attributes, sensitive: readonly string[] = []): void {
    const { schema } = this;
    const namevar = schema?.namevars.length === 1 && !schema.attributes.has('name') ? schema.namevars[0]! : 'name';
    parameters.forEach((value, given) => {
      const name = given === 'name' && !parameters.has(namevar) ? namevar : given;
      if (value instanceof Sensitive) sensitive = [...sensitive, name];
      if (value === null) this.parameters.delete(name);
      else this.parameters.set(name, value instanceof Sensitive ? value.value : value);
    });
    schema?.parseTitle(this.title)?.forEach((value, name) => {
      if (!this.parameters.has(name)) this.parameters.set(name, value);
    });
    if (sensitive.length > 0) this.sensitive = new Set([...this.sensitive, ...sensitive]);
    this.validated = false;
  }

  readMetaparameters(): void {
    try {
      const reader = new ParameterReader(this);
      this.noop = reader.boolean('noop') ?? this.surroundings.noop;
      const audited = reader.strings('audit');
      const unknown =
        audited?.join() === 'all' ? undefined : audited?.find((name) => !this.schema?.attributes.has(name));
      if (unknown !== undefined && this.schema) throw reader.invalid('audit', `there is no attribute '${unknown}'`);
      const level = reader.choice('loglevel', LEVEL_NAMES);
      this.loglevel = level === 'verbose' ? 'info' : (level ?? 'notice');
    } catch (error) {
      throw this.refusal(error);
    }
  }

  async validate(): Promise<void> {
    this.readMetaparameters();
    try {
      const spec = this.provider.validate(this);
      this.spec = spec instanceof Promise ? await spec : spec;
    } catch (error) {
      throw this.refusal(error);
    }
    this.validated = true;
  }

  get containmentPath(): readonly string[] {
    return this.surroundings.containmentPath(this.declaration);
  }

  get refreshable(): boolean {
    const { refresh } = this.provider;
    return refresh !== undefined && (!this.validated || (refresh.appliesTo?.(this.spec) ?? true));
  }

  /** Its changes are reported and not made. */
  get isPreviewed(): boolean {
    return this.noop || this.origin.held;
  }

  get beingRemoved(): boolean {
    const ensure = this.parameters.get('ensure');
    return ensure === 'absent' || ensure === 'purged';
  }

  log(level: LogLevel, message: string, property?: string): void {
    const source = `/${this.containmentPath.join('/')}${property === undefined ? '' : `/${property}`}`;
    this.surroundings.log({ level, message: this.scrub(message), source }, this.declaration);
  }

  /** The last defence for text that others wrote, such as a command's output. */
  scrub(text: string): string {
    const secrets: string[][] = [];
    this.parameters.forEach((value, name) => {
      const isSecret = this.sensitive.has(name);
      if (isSecret || typeof value === 'object')
        secrets.push(secretsIn(value, isSecret).flatMap((secret) => partsOf(secret, name)));
    });
    // The longest first, or a secret that holds another would be left in pieces.
    return secrets
      .flat()
      .filter(({ length }) => length >= MIN_SCRUBBED_LENGTH)
      .sort((a, b) => b.length - a.length)
      .reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
  }

  private refusal(error: unknown): Error {
    const reason = this.scrub(messageOf(error));
    return problem(
      'invalid-resource',
      reason.includes(this.ref) ? reason : `Validation of ${this.ref} failed: ${reason}`,
      {
        at: placeOfResource(this.declaration),
      },
    );
  }
}
