import type { OpenedChange } from '@bunraku/preview/report';
import { REDACTED } from '../data/secrets.ts';
import { folded, html, type Content, type Html } from './html.ts';

const UNFOLDED = { lines: 40, characters: 4000 };
const TONES: Readonly<Record<string, string>> = { '+': 'unchanged', '-': 'failed', '@': 'quiet' };

const note = (text: string): Html => html`<div class="place">${text}</div>`;

function diffOf({ diff, property }: OpenedChange): Content {
  if (!diff)
    return (
      property === 'content' &&
      note('The server does not have this content. With show_diff, the agent sends the difference.')
    );
  if (diff.text === REDACTED) return note('The content is withheld: it holds a secret, or show_diff is off for it.');
  const lines = diff.text.split('\n');
  const shown = html`<div class="diff">
    ${lines.map((line) => html`<code class="${TONES[line.charAt(0)]}">${line}</code>`)}
  </div>`;
  return [
    diff.isWhole && note('The old content is not known here, so this is all of the wanted content.'),
    lines.length > UNFOLDED.lines || diff.text.length > UNFOLDED.characters
      ? html`<details>
          <summary>The difference (${lines.length} lines)</summary>
          ${shown}
        </details>`
      : shown,
  ];
}

export const openedChange = (change: OpenedChange): Content => [
  diffOf(change),
  change.command && [
    note(change.command.isCurrent ? 'The command, as the code has it now:' : 'The command:'),
    folded(change.command.text),
  ],
  change.after !== undefined && [note('Was:'), folded(change.before!), note('Wanted:'), folded(change.after)],
];
