import { problem } from '../diagnostics/diagnostic.ts';
import { didYouMean } from '../diagnostics/suggest.ts';
import { Hash } from '../hash.ts';
import { Regexp } from '../rich/regexp.ts';
import { parseNumber } from '../text/numbers.ts';
import { DataType } from '../types/data-type.ts';
import { DEFAULT, type Value } from '../value.ts';
import { builtinType, builtinTypeNames } from './builtin-types.ts';

/** Finds a type that is not built in, by its name. */
export type TypeResolver = (name: string) => DataType | undefined;

const MAX_TYPE_DEPTH = 200;

const TOKEN = /'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\/(?:\\.|[^/\\])*\/|=>|-?\d[\w.]*(?:[-+]\d+)?|(?:::)?\w[\w:-]*|\S/gs;
const KEYWORDS = new Map<string, Value>(Object.entries({ true: true, false: false, undef: null, default: DEFAULT }));
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', s: ' ' };

class TypeReader {
  private readonly tokens: string[];
  private at = 0;
  private depth = 0;

  constructor(
    private readonly text: string,
    private readonly resolveType: TypeResolver | undefined,
  ) {
    this.tokens = text.match(TOKEN) ?? [];
  }

  whole(): DataType {
    const type = this.value();
    return type instanceof DataType && this.at === this.tokens.length ? type : this.fail();
  }

  private value(): Value {
    const token = this.tokens[this.at++] ?? this.fail();
    if (token === '[') return this.list(']', () => this.value());
    if (token === '{')
      return new Hash(this.list('}', () => [this.value(), this.skip('=>') ? this.value() : this.fail()]));
    if (/^(?:::)?[A-Z]/.test(token)) return this.type(token.replace(/^::/, ''));
    if (/^[a-z_]/.test(token)) return KEYWORDS.has(token) ? KEYWORDS.get(token)! : token;
    const body = token.slice(1, -1);
    if (/^'./s.test(token)) return body.replace(/\\(['\\])/g, '$1');
    if (/^"./s.test(token)) return body.replace(/\\([nrts"'\\$])/g, (_, name: string) => ESCAPES[name] ?? name);
    return /^\/./s.test(token) ? Regexp.of(body.replaceAll('\\/', '/')) : (parseNumber(token) ?? this.fail());
  }

  private type(name: string): DataType {
    const type = builtinType(name) ?? this.resolveType?.(name);
    if (!type)
      throw problem('unknown-type', `Unknown data type '${name}'`, { hint: didYouMean(name, builtinTypeNames()) });
    return this.skip('[') ? type.parameterize(this.list(']', () => this.value())) : type;
  }

  private list<Item>(closer: string, read: () => Item): Item[] {
    if (++this.depth > MAX_TYPE_DEPTH) this.fail();
    const items: Item[] = [];
    while (!this.skip(closer)) {
      items.push(read());
      if (!this.skip(',') && this.tokens[this.at] !== closer) this.fail();
    }
    this.depth--;
    return items;
  }

  private skip(token: string): boolean {
    const found = this.tokens[this.at] === token;
    if (found) this.at++;
    return found;
  }

  private fail(): never {
    throw problem('invalid-type', `The expression <${this.text}> is not a valid type specification`);
  }
}

/** Reads a type written out in literals, such as `Optional[Array[String[1]]]`, without the compiler. */
export const parseType = (text: string, resolveType?: TypeResolver): DataType =>
  new TypeReader(text, resolveType).whole();
