import { hash } from 'node:crypto';

/** An `@` may also be in a path. A password may hold a slash that was not escaped, but then a colon comes first. */
const HTTP_LOGIN = /^(\w+:\/\/)(?:[^/]*@|[^/:[]*:(?!\d+\/)[^@]*@)/;

/** Over HTTP a token may stand for the user's name, or be in the query. Over SSH the name is no secret. */
export const publicUrl = (url: string): string =>
  /^https?:/i.test(url)
    ? url.replace(HTTP_LOGIN, '$1').replace(/\?.*/s, '')
    : url.replace(/(\/\/[^/:@]*):[^/]*@/, '$1@');

/** For what other programs say, which may quote `url` or a part of it. */
export function withoutLogin(text: string, url: string): string {
  const password = /\/\/[^/:@]*:(.+)@/s.exec(url)?.[1];
  const plain = text.replaceAll(url, () => publicUrl(url)).replaceAll(/\bhttps?:\/\/[^\s'"]+/g, publicUrl);
  return password === undefined || publicUrl(url) === url ? plain : plain.replaceAll(password, '[redacted]');
}

/** A name for a URL's folder in the cache. */
export const folderNameOf = (url: string): string =>
  `${publicUrl(url).replaceAll(/\W+/g, '-').slice(-40)}-${hash('sha256', publicUrl(url)).slice(0, 16)}`.replace(
    /^-/,
    '',
  );

/** URLs as they were given, by their public form, which is all that is stored. They are kept in memory alone. */
export class Logins {
  private readonly urls = new Map<string, string>();

  /** Gives the public form. */
  learn(url: string): string {
    const shown = publicUrl(url);
    if (shown !== url) this.urls.set(shown, url);
    return shown;
  }

  complete(shown: string): string {
    return this.urls.get(shown) ?? shown;
  }
}
