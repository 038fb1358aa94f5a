import type { Visit } from '../page.ts';
import { html, type Content, type Html } from './html.ts';
import { link } from './links.ts';

export function navigation({ segments, query }: Visit, signedIn: boolean): Html {
  const onExports = segments[0] === 'exports';
  return html`<nav aria-label="Main">
      <a href="${link([])}" aria-current="${onExports ? 'false' : 'page'}">Nodes</a>
      <a href="${link(['exports'])}" aria-current="${onExports ? 'page' : 'false'}">Exports</a>
    </nav>
    <a class="aside" href="${link(segments, { ...query, format: 'json' })}">JSON</a>
    ${signedIn && html`<form method="post" action="${link(['logout'])}"><button>Sign out</button></form>`}`;
}

export function layout(title: string, body: Html, header?: Content): string {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} · bunraku</title>
        <link rel="icon" href="data:," />
        <link rel="stylesheet" href="${link(['style.css'])}" />
      </head>
      <body>
        <header>
          <div><a class="brand" href="${link([])}">bunraku</a>${header}</div>
        </header>
        <main>${body}</main>
      </body>
    </html>`.text;
}
