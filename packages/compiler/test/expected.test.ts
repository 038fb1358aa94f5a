/**
 * Each line of expected/*.txt is `expression ⇒ result`: a value as rich JSON, or `error` and the diagnostic's code.
 * The same lines are put to Puppet, so that a table cannot drift from it.
 */
import fs from 'node:fs';
import path from 'node:path';
import { DiagnosticError, parseJson, Source, toJson, toRichData } from '@bunraku/values';
import { expect, test } from 'vitest';
import { OWN_PROCESSES, run, stateFlags } from '../../../test/support/cli.ts';
import { describeNeeding } from '../../../test/support/needs.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { site } from './support/check.ts';

const FOLDER = path.join(import.meta.dirname, 'expected');
const TABLES = fs.readdirSync(FOLDER);

const linesOf = (table: string) => fs.readFileSync(path.join(FOLDER, table), 'utf8').trimEnd().split('\n');
const expressionOf = (line: string) => line.slice(0, line.indexOf(' ⇒ '));

test.each(TABLES)('%s', (table) => {
  const warm = site();
  const resultOf = (expression: string) => {
    try {
      // Inside a Sensitive, a value reaches the catalog as it is.
      const { resource } = warm.compile({
        manifest: { code: `notify { 'a': message => Sensitive([${expression}]) }` },
      });
      return toJson(toRichData(resource('Notify[a]').parameters.get('message')[0]));
    } catch (error) {
      if (error instanceof DiagnosticError) return `error ${error.diagnostic.code}`;
      throw error;
    }
  };
  const lines = linesOf(table);
  expect(lines.map(expressionOf).map((expression) => `${expression} ⇒ ${resultOf(expression)}`)).toEqual(lines);
});

describeNeeding(['puppet'], 'Puppet', () => {
  test('gives the same values, and fails for the same expressions', async () => {
    const lines = TABLES.flatMap(linesOf);
    const expressions = lines.map(expressionOf);
    const folder = scratch({ 'expressions.json': JSON.stringify(expressions) });
    const script = path.join(import.meta.dirname, 'support/evaluate-in-puppet.rb');
    const command = ['ruby', '-W0', '-Eutf-8', script, `${folder}/expressions.json`, ...stateFlags(folder)];
    const { stdout } = await run([...OWN_PROCESSES, ...command]);
    const results = JSON.parse(stdout).map((result: string, at: number) => {
      return `${expressions[at]} ⇒ ${result === 'error' ? result : toJson(parseJson(new Source(undefined, result)))}`;
    });
    expect(results).toEqual(lines.map((line) => line.replace(/ ⇒ error .*/, ' ⇒ error')));
  });
});
