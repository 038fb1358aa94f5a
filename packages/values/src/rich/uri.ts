import { posix } from 'node:path';
import { problem } from '../diagnostics/diagnostic.ts';
import { Hash } from '../hash.ts';
import { RichValue, type Value } from '../value.ts';

export const URI_PARTS = ['scheme', 'userinfo', 'host', 'port', 'path', 'query', 'fragment', 'opaque'] as const;

const DEFAULT_PORTS = new Map(
  Object.entries({ http: 80, https: 443, ftp: 21, ldap: 389, ldaps: 636, ws: 80, wss: 443 }),
);

/** RFC 3986's characters, with `extra` ones. */
const chars = (extra: string): string => `(?:[\\w.~!$&'()*+,;=${extra}-]|%[\\da-f]{2})*`;

const URI = new RegExp(
  `^(?:(?<scheme>[a-z][a-z\\d+.-]*):)?` +
    `(?://(?:(?<userinfo>${chars(':')})@)?(?<host>\\[[\\da-f:.]+\\]|${chars('')})(?::(?<port>\\d*))?(?=[/?#]|$))?` +
    `(?<path>(?!//)${chars(':@/')}|(?<=//.*)${chars(':@/')})(?:\\?(?<query>[^#\\x80-\\uffff]*))?(?:#(?<fragment>${chars(':@/?')}))?$`,
  'i',
);

/** A URI, split as Ruby splits it. Unlike a WHATWG URL it may be relative, and it is not normalized. */
export class Uri extends RichValue {
  /** `parts` holds those of `URI_PARTS` that are present. */
  private constructor(readonly parts: Hash) {
    super();
  }

  static parse(text: string): Uri {
    const groups = URI.exec(text)?.groups;
    if (!groups || (groups.scheme === undefined && /^[^/?#]*:/.test(text)))
      throw problem('invalid-conversion', `The string '${text}' is not a valid URI`);
    const { userinfo, port, path = '', fragment } = groups;
    const scheme = groups.scheme?.toLowerCase();
    // Ruby forgets an empty host, except in a file URI.
    const host = groups.host === '' && scheme !== 'file' ? undefined : groups.host;
    const query = groups.query?.replace(/[ "'<>]/g, (found) => `%${found.charCodeAt(0).toString(16).toUpperCase()}`);
    if (scheme !== undefined && host === undefined && /^[^/]/.test(path)) {
      return new Uri(Hash.of({ scheme, fragment, opaque: query === undefined ? path : `${path}?${query}` }));
    }
    const number = port ? Number(port) : DEFAULT_PORTS.get(scheme ?? '');
    return new Uri(Hash.of({ scheme, userinfo, host, port: number, path, query, fragment }));
  }

  static fromParts(parts: Hash): Uri {
    const path = parts.get('path');
    if (parts.has('host') && typeof path === 'string' && /^[^/]/.test(path))
      throw problem('invalid-conversion', `The path '${path}' of a URI with a host must be absolute`);
    return Uri.parse(new Uri(parts).toString());
  }

  get typeName(): string {
    return 'URI';
  }

  get identity(): string {
    const normalized = this.parts.copy();
    const host = this.part('host');
    if (host !== undefined) normalized.set('host', host.toLowerCase()).set('path', this.part('path') || '/');
    return new Uri(normalized).toString();
  }

  get hasDefaultPort(): boolean {
    return this.parts.get('port') === DEFAULT_PORTS.get(this.part('scheme') ?? '');
  }

  override attribute(name: string): Value | undefined {
    if (name === 'path' && this.part('scheme') === 'ftp') return this.part('path')?.slice(1) ?? null;
    return this.parts.get(name) ?? ((URI_PARTS as readonly string[]).includes(name) ? null : undefined);
  }

  /** The URI that `reference` means when it is read relative to this one (RFC 3986, section 5.2). */
  merge(reference: Uri | string): Uri {
    const other = typeof reference === 'string' ? Uri.parse(reference) : reference;
    if (other.parts.has('scheme')) return other;
    if (!this.parts.has('scheme')) throw problem('invalid-operand', 'Both URIs are relative');
    if (other.parts.has('host')) return Uri.parse(`${this.part('scheme')}:${other.toString()}`);
    const [base = '', path = ''] = [this.part('path'), other.part('path')];
    const joined = path.startsWith('/') ? path : base.slice(0, base.lastIndexOf('/') + 1) + path;
    return Uri.fromParts(
      Hash.of({
        scheme: this.part('scheme'),
        userinfo: this.part('userinfo'),
        host: this.part('host'),
        port: this.parts.get('port'),
        path: path === '' ? base : posix.join('/', joined.replace(/(?<=(?:^|\/)\.\.?)$/, '/')),
        query: other.part('query') ?? (path === '' ? this.part('query') : undefined),
        fragment: other.part('fragment'),
      }),
    );
  }

  toString(): string {
    const between = (before: string, name: string, after = ''): string =>
      this.parts.has(name) ? `${before}${this.part(name)}${after}` : '';
    const port = this.hasDefaultPort ? '' : between(':', 'port');
    const authority = this.parts.has('host') ? `//${between('', 'userinfo', '@')}${this.part('host')}${port}` : '';
    const rest = this.part('opaque') ?? authority + between('', 'path') + between('?', 'query');
    return between('', 'scheme', ':') + rest + between('#', 'fragment');
  }

  private part(name: string): string | undefined {
    return (this.parts.get(name) as string | number | undefined)?.toString();
  }
}
