/** Markup that is safe to send. Only the `html` tag makes it, so any other string that reaches a page is text. */
class Markup {
  constructor(readonly text: string) {}
}

export type Html = Markup;
export type Content = Html | string | number | false | null | undefined | readonly Content[];

/** These would reorder the text that follows them, so they are spelt out. */
const DIRECTION_CONTROLS = /[\u202a-\u202e\u2066-\u2069]/g;

function serialize(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (content === false || content === null || content === undefined) return '';
  if (typeof content === 'object') return content.map(serialize).join('');
  return String(content)
    .replaceAll(DIRECTION_CONTROLS, (control) => `\\u{${control.charCodeAt(0).toString(16)}}`)
    .replaceAll(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Escapes whatever is interpolated. Attribute values must be quoted. */
export const html = (parts: TemplateStringsArray, ...contents: readonly Content[]): Html =>
  new Markup(parts.map((part, index) => part + serialize(contents[index])).join(''));

const SHORT = { characters: 300, lines: 6 };

/** Undefined for a text that is short as it is. */
function beginningOf(text: string): string | undefined {
  const start = text.slice(0, SHORT.characters).split('\n').slice(0, SHORT.lines).join('\n');
  return start.length < text.trimEnd().length ? `${start.toWellFormed()}…` : undefined;
}

/** A name that a narrow column wraps after its separators rather than in the middle of a word. A long one is cut. */
export const wrappable = (name: string): Content =>
  beginningOf(name) ?? name.split(/(?<=[./_])/).map((part) => html`${part}<wbr />`);

/** Text of any length, of which only the beginning shows until it is opened. */
export function folded(text: string): Html {
  const start = beginningOf(text);
  if (start === undefined) return html`<code>${text}</code>`;
  return html`<details class="fold">
    <summary><code>${start}</code></summary>
    <code>${text}</code>
  </details>`;
}
