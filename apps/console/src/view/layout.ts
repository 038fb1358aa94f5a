import type { Visit } from '../page.ts';
import { html, type Content, type Html } from './html.ts';
import { link } from './links.ts';

const SECTIONS = [
  ['', 'Nodes'],
  ['changes', 'Changes'],
  ['deploys', 'Deploys'],
  ['facts', 'Facts'],
  ['classes', 'Classes'],
  ['resources', 'Resources'],
  ['exports', 'Exports'],
  ['query', 'Query'],
] as const;

const SECTION_OF = new Map([
  ['nodes', ''],
  ['reports', ''],
  ['rollouts', 'deploys'],
]);

export function navigation(
  { segments, query }: Pick<Visit, 'segments' | 'query'>,
  signedIn: boolean,
  formats: readonly string[],
): Html {
  const first = segments[0] ?? '';
  const current = SECTION_OF.get(first) ?? first;
  const sections = SECTIONS.map(
    ([path, name]) => html`<a href="${link([path])}" aria-current="${path === current ? 'page' : 'false'}">${name}</a>`,
  );
  const downloads = formats.map(
    (format) => html`<a href="${link(segments, { ...query, format })}">${format.toUpperCase()}</a>`,
  );
  return html`<nav aria-label="Main">${sections}</nav>
    <div class="aside">
      ${downloads}${signedIn && html`<form method="post" action="${link(['logout'])}"><button>Sign out</button></form>`}
    </div>`;
}

export function layout(title: string, body: Html, header?: Content): string {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} &middot; bunraku</title>
        <link rel="icon" href="data:," />
        <link rel="stylesheet" href="${link(['style.css'])}" />
      </head>
      <body>
        <a class="skip" href="#main">Skip to the content</a>
        <header>
          <div><a class="brand" href="${link([])}">bunraku</a>${header}</div>
        </header>
        <main id="main" tabindex="-1">${body}</main>
      </body>
    </html>`.text;
}
