import { hash } from 'node:crypto';
import { interned, RichValue, type Value } from '@bunraku/values';
import { ANYTHING, THE_PLACE } from '../loader/environment.ts';

let lastNumber = 0;

/** 144 bits, since it is part of the key of every call. */
const shortDigest = (text: string): string => interned(hash('sha256', text, 'base64').slice(0, 24));

/** The text of a template or a function. Ruby is given its number, and asks for the rest unless it still has it. */
export class CodeSource extends RichValue {
  readonly number = ++lastNumber;
  readonly writesYaml: boolean;
  /** What `onRead` is told when it runs. `__dir__` has its links resolved, so it can lead anywhere. */
  readonly discloses: string | undefined;
  private digest: string | undefined = undefined;

  /** `kind` is the class of `PuppetShim::Code` that takes the other arguments. */
  constructor(
    private readonly kind: 'Template' | 'ModernFunction' | 'LegacyFunction',
    /** Undefined for `inline_template`. */
    readonly file: string | undefined,
    readonly text: string,
    private readonly details: readonly Value[],
  ) {
    super();
    this.writesYaml = /yaml|psych/i.test(text);
    if (text.includes('__dir__')) this.discloses = ANYTHING;
    else this.discloses = /__file__/i.test(text) ? THE_PLACE : undefined;
  }

  get typeName(): string {
    return 'Runtime';
  }

  /** The same for the same code in any environment, so that they share results. */
  get identity(): string {
    const { kind, file, details, text } = this;
    return (this.digest ??= shortDigest(JSON.stringify([kind, text.includes('__FILE__') && file, details, text])));
  }

  get fields(): Value[] {
    return [this.kind, this.file ?? null, this.text, ...this.details];
  }

  toString(): string {
    return this.file ?? 'inline_template';
  }
}
