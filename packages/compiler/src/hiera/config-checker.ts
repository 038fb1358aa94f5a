import path from 'node:path';
import {
  describeMismatch,
  didYouMean,
  problem,
  remembering,
  stringify,
  T,
  type DataType,
  type DiagnosticError,
  type Hash,
  type Place,
  type Source,
} from '@bunraku/values';

export const TEXT = T.stringOfLength(1);

/** Words the faults of one `hiera.yaml`, at the line where the word at fault first appears. */
export class ConfigChecker {
  constructor(
    readonly file: string,
    private readonly source: Source,
  ) {}

  resolve(datadir: string): string {
    return path.resolve(path.dirname(this.file), datadir);
  }

  readonly placeOf = remembering((word: string): Place => {
    const lines = this.lines();
    const keyLine = lines.findIndex((line) => line.split(/[\s{,:'"]+/).includes(word));
    const index = keyLine === -1 ? lines.findIndex((line) => line.includes(word)) : keyLine;
    if (index === -1) return { file: this.file };
    return { file: this.file, line: index + 1, column: lines[index]!.indexOf(word) + 1 };
  });

  fault(message: string, word: string, hint?: string): DiagnosticError {
    return problem('bad-hiera-config', message, { at: this.placeOf(word), hint });
  }

  unsupportedBackend(name: string): DiagnosticError {
    return problem('unsupported-hiera-backend', `The Hiera 3 backend '${name}' is not supported`, {
      at: this.placeOf(name),
      hint: 'Use a data_hash, lookup_key or data_dig function in a version 5 hiera.yaml.',
    });
  }

  fields(entry: Hash, types: Readonly<Record<string, DataType>>, what: string): void {
    for (const [key, value] of entry) {
      const name = stringify(key);
      const type = Object.hasOwn(types, name) ? types[name] : undefined;
      if (!type) throw this.fault(`${what} has an unknown key '${name}'`, name, didYouMean(name, Object.keys(types)));
      if (!type.isInstance(value)) throw this.fault(`${what}: '${name}' ${describeMismatch(type, value)}`, name);
    }
  }

  distinctNames<Named extends { readonly name: string }>(levels: Named[]): Named[] {
    const repeated = levels.find(({ name }, index) => levels.findIndex((other) => other.name === name) < index);
    if (!repeated) return levels;
    const naming = new RegExp(`\\bname:\\s*['"]?${repeated.name.replaceAll(/\W/g, '\\$&')}['"]?\\s*(?:[,}]|$)`);
    const [first, second] = this.lines().flatMap((text, index) =>
      naming.test(text) ? { file: this.file, line: index + 1 } : [],
    );
    throw problem('bad-hiera-config', `The level '${repeated.name}' is defined more than once`, {
      at: second ?? this.placeOf(repeated.name),
      related: second ? [{ label: 'first defined', at: first }] : [],
    });
  }

  private lines(): string[] {
    return this.source.text.split('\n').map((line) => line.replace(/(?:^|\s)#.*/, ''));
  }
}
