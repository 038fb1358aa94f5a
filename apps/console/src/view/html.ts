/** Markup that is safe to send. Only the `html` tag makes it, so any other string that reaches a page is text. */
class Markup {
  constructor(readonly text: string) {}
}

export type Html = Markup;
export type Content = Html | string | number | false | null | undefined | readonly Content[];

function serialize(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (content === false || content === null || content === undefined) return '';
  if (typeof content === 'object') return content.map(serialize).join('');
  return String(content).replaceAll(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Escapes whatever is interpolated. Attribute values must be quoted. */
export const html = (parts: TemplateStringsArray, ...contents: readonly Content[]): Html =>
  new Markup(parts.map((part, index) => part + serialize(contents[index])).join(''));

const MAX_WRAPPABLE_LENGTH = 500;

/** A name that a narrow column wraps after its separators rather than in the middle of a word. */
export const wrappable = (name: string): Content =>
  name.length > MAX_WRAPPABLE_LENGTH ? name : name.split(/(?<=[./_])/).map((part) => html`${part}<wbr />`);
