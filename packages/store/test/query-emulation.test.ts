/** What SQLite lacks is written in JavaScript. PostgreSQL itself says whether that is right. */
import { toRegExp } from '@bunraku/query';
import fc from 'fast-check';
import pg from 'pg';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { describeNeeding } from '../../../test/support/needs.ts';
import { startPostgres, type Postgres } from '../../../test/support/postgres.ts';
import { contains, fromJson, normalText, sortKey } from '../src/query/dialects/jsonb.ts';
import { formatTime } from '../src/query/dialects/time-format.ts';

const SETTINGS = { seed: 15, numRuns: 400 };
const joined = (pieces: string, maxLength: number) =>
  fc.array(fc.constantFrom(...pieces.split(' ')), { minLength: 1, maxLength }).map((chosen) => chosen.join(''));

describeNeeding(['postgresql'], 'as PostgreSQL does', () => {
  let [postgres, client]: [Postgres?, pg.Client?] = [];
  const select = async (text: string, ...values: unknown[]) => (await client!.query(`select ${text}`, values)).rows[0];
  beforeAll(async () => {
    postgres = await startPostgres();
    client = new pg.Client({ connectionString: postgres.createDatabase(), options: '-c timezone=UTC' });
    await client.connect();
  });
  afterAll(async () => {
    await client!.end();
    await postgres!.stop();
  });

  test('patterns match, or are refused', async () => {
    const texts = ['', 'a', 'ab', 'aab b', 'A1', 'é-É', 'a\nb', 'b]', '{', '🚀', 'a\\b', '12_'];
    const pieces = String.raw`a b é 1 . * + ? | ^ $ ( ) (a|b) (?:a) (?=b) (?<!a) {2} {1,} { [ab] [^a] []-] [a-é] [ [[:alpha:]] [^[:digit:]\W] [[:upper:]] \d \w \W \s \y \Y \m \M \A \Z \B \1 \n \. \q \x61`;
    const pattern = fc.tuple(
      fc.constantFrom('', '', '', '(?i)', '(?n)', '(?p)', '(?w)', '(?x)', '***='),
      joined(pieces, 4),
    );
    const ours = (written: string) => {
      try {
        return texts.map((text) => toRegExp(written).test(text));
      } catch (error) {
        return error.diagnostic.code;
      }
    };
    const theirs = (written: string) =>
      select('array(select text collate "C.utf8" ~ $2 from unnest($1::text[]) text) as found', texts, written).then(
        ({ found }) => found,
        (error) => (error.code === '2201B' ? 'invalid-query' : error),
      );
    await fc.assert(
      fc.asyncProperty(pattern, async (parts) => {
        expect(ours(parts.join(''))).toEqual(await theirs(parts.join('')));
      }),
      { ...SETTINGS, numRuns: 1500 },
    );
  });

  test('times are formatted', async () => {
    const pieces =
      'YYYY YY IYYY IW WW W Q MM Month MON month FMMonth RM DD DDth FMDD DDD IDDD D ID Day FMDAY dy J HH24 HH12 FMHH MI SS MS US FF2 SSSS AM p.m. TZ OF CC "Day" é';
    const format = fc.array(fc.constantFrom(...pieces.split(' ')), { minLength: 1 }).map((parts) => parts.join('-'));
    await fc.assert(
      fc.asyncProperty(fc.integer({ min: 0, max: 4e12 }), format, async (time, written) => {
        const { text } = await select('to_char(to_timestamp($1 / 1000.0), $2) as text', time, written);
        expect(formatTime(time, written)).toBe(text);
      }),
      SETTINGS,
    );
  });

  test('JSON is written, ordered and contained', async () => {
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 2 },
        fc.constantFrom(null, true, false, -2, -1.5, 0, 10, '', 'a', 'ab', 'é"'),
        fc.array(tie('value'), { maxLength: 2 }),
        fc.dictionary(fc.constantFrom('b', 'aa', 'é'), tie('value'), { maxKeys: 2 }),
      ),
    }));
    const json = value.map((inner) => JSON.stringify([inner]));
    await fc.assert(
      fc.asyncProperty(json, json, async (one, other) => {
        const [left, right] = [fromJson(one), fromJson(other)];
        expect({
          text: normalText(left),
          less: Buffer.from(sortKey(left)).compare(Buffer.from(sortKey(right))) < 0,
          holds: contains(left, right),
        }).toEqual(
          await select('$1::jsonb::text as text, $1::jsonb < $2 as less, $1::jsonb @> $2 as holds', one, other),
        );
      }),
      SETTINGS,
    );
  });
});
