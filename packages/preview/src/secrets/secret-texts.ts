import path from 'node:path';
import {
  doubleQuote,
  inspectText,
  isNumeric,
  quote,
  stringify,
  type Diagnostic,
  type Place,
  type Value,
} from '@bunraku/values';
import { mapTexts } from '@bunraku/site';
import { leavesOf } from './parts.ts';

/** A shorter secret turns up by chance inside other words, so it counts only as a word of its own. */
const MIN_DISTINCT_LENGTH = 4;
export const REDACTED = '[redacted]';

const WORD_CHARACTER = /[\p{L}\p{N}]/u;
/** The fields of a preview's data that hold references. */
const REFERENCE_FIELDS = new Set(['resource', 'source', 'target', 'cause', 'path', 'through', 'owner', 'lines']);

function indexIn(text: string, secret: string, from = 0): number {
  for (let at = text.indexOf(secret, from); at !== -1; at = text.indexOf(secret, at + 1)) {
    if (secret.length >= MIN_DISTINCT_LENGTH) return at;
    if (!WORD_CHARACTER.test(text.charAt(at - 1) + text.charAt(at + secret.length))) return at;
  }
  return -1;
}

/** As Puppet, Ruby and JSON write it between quotes, which is how messages show a value. */
const spellingsOf = (secret: string): string[] => [
  secret,
  ...[quote, doubleQuote, inspectText, JSON.stringify].map((spell) => spell(secret).slice(1, -1)),
];

/** Texts that may not be printed, by themselves or inside others. */
export class SecretTexts {
  private readonly texts = new Set<string>();

  constructor(texts: Iterable<string> = []) {
    for (const text of texts) this.add(text);
  }

  add(text: string): void {
    const bare = text.trim();
    if (bare.length >= MIN_DISTINCT_LENGTH || WORD_CHARACTER.test(bare)) this.texts.add(bare);
  }

  get isEmpty(): boolean {
    return this.texts.size === 0;
  }

  list(): string[] {
    return [...this.texts];
  }

  showIn(value: Value | undefined): boolean {
    if (this.texts.size === 0) return false;
    return leavesOf(value).some((leaf) => {
      if (typeof leaf === 'boolean' || leaf === null) return false;
      const text = stringify(leaf);
      if (isNumeric(leaf)) return this.texts.has(text);
      for (const secret of this.texts) if (indexIn(text, secret) !== -1) return true;
      return false;
    });
  }

  redact(text: string): string {
    const hidden = new Uint8Array(text.length);
    for (const secret of text.includes('\\') ? new Set(this.list().flatMap(spellingsOf)) : this.texts) {
      for (let at = indexIn(text, secret); at !== -1; at = indexIn(text, secret, at + 1)) {
        hidden.fill(1, at, at + secret.length);
      }
    }
    return text.replaceAll(/./gs, (character, at: number) =>
      !hidden[at] ? character : hidden[at - 1] ? '' : REDACTED,
    );
  }

  /** A title may be made from a secret, as a command often is. The name of a class cannot be. */
  redactReferences<Data>(data: Data): Data {
    if (this.texts.size === 0) return data;
    return mapTexts(data, (text, field) => {
      const [, type, title] = (REFERENCE_FIELDS.has(field) && /^([\w:]+)\[(.*)\]$/s.exec(text)) || [];
      return title === undefined || type === 'Class' ? text : `${type}[${this.redact(title)}]`;
    });
  }

  redactDiagnostic(diagnostic: Diagnostic): Diagnostic {
    // Code that is in no file, such as an inline template, may have had a secret put into it.
    const shown = (place: Place): Place =>
      this.isEmpty || path.isAbsolute(place.file ?? '') ? place : { ...place, excerpt: undefined };
    const related = diagnostic.related?.map(({ label, place }) => ({ label, place: shown(place) }));
    return mapTexts({ ...diagnostic, place: diagnostic.place && shown(diagnostic.place), related }, (text, field) =>
      ['message', 'hint', 'label'].includes(field) ? this.redact(text) : text,
    );
  }
}
