import { Float, toJson } from '@bunraku/values';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readRequest } from '../src/index.ts';

const arrays = (query) => JSON.parse(readRequest({ query, arraysOnly: true }).json);

function refused(query) {
  try {
    readRequest({ query });
  } catch (error) {
    if (error.diagnostic?.code !== 'invalid-query') throw error;
    return error.diagnostic;
  }
  return undefined;
}

describe('PQL as arrays', () => {
  test.each([
    ['nodes{}', ['from', 'nodes']],
    ['\ufeff\tnodes[]\r\n{\r\n}\r\n', ['from', 'nodes']],
    [
      'nodes { certname = "a" or certname ~ "b" and !expired is null }',
      [
        'from',
        'nodes',
        ['or', ['=', 'certname', 'a'], ['and', ['~', 'certname', 'b'], ['not', ['null?', 'expired', true]]]],
      ],
    ],
    [
      String.raw`facts { value in ["\n\"", '\d\'', -1, 1.5e1, true, [1]] }`,
      ['from', 'facts', ['in', 'value', ['array', ['\n"', "\\d'", -1, 15, true, [1]]]]],
    ],
    [
      'inventory[facts.a."b c", count()] { facts.d[0].e != 1 group by facts.a."b c" order by count desc limit 2 }',
      [
        'from',
        'inventory',
        [
          'extract',
          ['facts.a."b c"', ['function', 'count']],
          ['not', ['=', 'facts.d[0].e', 1]],
          ['group_by', 'facts.a."b c"'],
        ],
        ['order_by', [['count', 'desc']]],
        ['limit', 2],
      ],
    ],
    [
      'facts { [certname, name] in fact_contents[certname, name] {} and inventory { facts.in = 1 } }',
      [
        'from',
        'facts',
        [
          'and',
          ['in', ['certname', 'name'], ['from', 'fact_contents', ['extract', ['certname', 'name']]]],
          ['subquery', 'inventory', ['=', 'facts.in', 1]],
        ],
      ],
    ],
  ])('%j', (query, expected) => expect(arrays(query)).toEqual(expected));
});

describe('a refusal', () => {
  test.each([
    ['nodes {\n  certname = web1 }', /expected a string in quotes.* found web1/, 2, 14],
    ['nodes { certname = "a"', /expected '}', but the query ends/, 1, 23],
    ['nodes { certname = "a }', /a string is not closed/, 1, 20],
    [String.raw`nodes { certname ~ "\d" }`, /unknown escape/, 1, 20],
    ['facts { value = 9223372036854775808 }', /64 bits/, 1, 17],
    ['node {}', /no entity "node"/, 1, 1],
    ['nodes { certname = "a" and\n  colour = "b" }', /'colour' is not a field of nodes/, 2, 3],
    ['nodes[colour] {}', /'colour' is not a field/, 1, 6],
    ['nodes { certname ~ "a(" }', /'\(' is not closed/, 1, 9],
    ['nodes { report_timestamp > "2023-02-29" }', /not a valid timestamp/, 1, 9],
    ['nodes { limit 1 limit 2 }', /only one 'limit'/, 1, 17],
    ['["from", "nodes",\n  ["=" "certname"]]', /not valid JSON/, 2, 8],
  ])('of %j has its place', (query, message, line, column) =>
    expect(refused(query)).toMatchObject({ message: expect.stringMatching(message), place: { line, column } }),
  );

  test.each([
    ['nodes { certnme = "a" }', "Did you mean 'certname'?"],
    ['nodes { facts.kernel = "Linux" }', 'inventory'],
    ['nodes { certname = "a" AND certname = "b" }', 'lower case'],
  ])('of %j says what to do', (query, hint) => expect(refused(query).hint).toContain(hint));

  test.each([
    ['nodes[certname, count()] {}', /must be in 'group by'/],
    ['nodes { certname > "a" }', /cannot be used/],
    ['resources { line = "1" }', /compared with a number/],
    ['fact_contents { path = ["teams", -1] }', /keys and indexes/],
    ['catalogs { edges is null }', /can only be returned/],
    ['fact_contents { route = "a" }', /not a field/],
    ['nodes { constructor = "a" }', /not a field/],
    ['fact_paths { nodes {} }', /no implicit relationship/],
    ['nodes { certname in nodes {} }', /as many fields/],
    ['["from", "nodes", ["and"]]', /at least 1 argument/],
    ['["from", "nodes", ["like", "certname", "a"]]', /not an operator/],
  ])('of %j gives its reason', (query, reason) => expect(refused(query).message).toMatch(reason));
});

describe('limits', () => {
  const nested = (times, wrap, inner = 'certname = "a"'): string =>
    Array.from({ length: times }).reduce<string>(wrap, inner);

  test.each([
    `nodes { ${'('.repeat(100_000)} }`,
    `nodes { ${nested(30, (inner) => `expired is null and !(${inner})`)} }`,
    `nodes { ${nested(17, (inner) => `nodes { ${inner} }`)} }`,
    `nodes { ${Array(1001).fill('certname ~ "a"').join(' or ')} }`,
    '['.repeat(100_000),
    `["from", "nodes", ${nested(990, (inner) => `["not", ["and", ["null?", "expired", true], ${inner}]]`, '["=", "certname", "a"]')}]`,
    `["from", "nodes", ${nested(490, (inner) => `["not", ["and", ["null?", "expired", true], ${inner}]]`, '["=", "certname", "a"]')}]`,
  ])('refuse query %#', (query) => expect(refused(query).message).toMatch(/limit of/));

  test('a long list of names is one condition, however it is written', () => {
    const names = Array.from({ length: 900 }, (_, index) => `n${index}`);
    const list = names.reduce((inner, name) => ['or', inner, ['=', 'certname', name]], ['=', 'certname', 'n']);
    const { query } = readRequest({ entity: 'nodes', query: JSON.stringify(list), showInactive: true });
    expect(query.filter).toMatchObject({ kind: 'among', values: ['n', ...names] });
  });
});

describe('any query', () => {
  const settings = { seed: 15, numRuns: 300 };
  const literal = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.boolean(),
    fc.integer(),
    fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => new Float(value)),
  );
  const space = fc.constantFrom(' ', '\t', '\r\n  ');
  // Each is the same filter in both spellings.
  const { filter } = fc.letrec((tie) => ({
    filter: fc.oneof(
      { maxDepth: 4 },
      fc.tuple(literal, space).map(([value, gap]) => [`value${gap}=${gap}${toJson(value)}`, ['=', 'value', value]]),
      fc
        .array(literal, { minLength: 1 })
        .map((values) => [`value in ${toJson(values)}`, ['in', 'value', ['array', values]]]),
      tie('filter').map(([text, array]) => [`!(${text})`, ['not', array]]),
      tie('filter').map(([text, array]) => [`fact_contents{${text}}`, ['subquery', 'fact_contents', array]]),
      fc
        .tuple(fc.constantFrom('and', 'or'), tie('filter'), tie('filter'), space)
        .map(([word, left, right, gap]) => [`(${left[0]})${gap}${word}${gap}(${right[0]})`, [word, left[1], right[1]]]),
    ),
  }));

  test('gives the same tree as PQL and as arrays', () => {
    fc.assert(
      fc.property(filter, ([text, array]) => {
        const fromArrays = readRequest({ query: toJson(['from', 'facts', array]) });
        expect(readRequest({ query: `facts { ${text} }` })).toEqual(fromArrays);
      }),
      settings,
    );
  });

  test('that is damaged is read, or refused at a place within it', () => {
    fc.assert(
      fc.property(filter, fc.nat(), fc.string({ maxLength: 2 }), ([text], at, noise) => {
        const cut = at % text.length;
        const query = `facts { ${text.slice(0, cut)}${noise}${text.slice(cut + 1)} }`;
        const refusal = refused(query);
        if (refusal) expect(refusal.place.line).toBeLessThanOrEqual(query.split('\n').length);
      }),
      settings,
    );
  });

  test('in arrays of any shape is read or refused, and never crashes', () => {
    const words =
      'from extract in array and not = > ~ ~> null? subquery select_facts function count to_string group_by order_by limit fact parameter facts certname value path facts.a';
    const { clause } = fc.letrec((tie) => ({
      clause: fc.array(
        fc.oneof({ maxDepth: 4 }, fc.constantFrom(...words.split(' '), null, 1, true, {}), tie('clause')),
        { maxLength: 4 },
      ),
    }));
    fc.assert(
      fc.property(fc.constantFrom(...words.split(' ')), clause, (operator, rest) => {
        const refusal = refused(JSON.stringify(['from', 'fact_contents', [operator, ...rest]]));
        expect(refusal?.message ?? '').not.toContain('undefined');
      }),
      { ...settings, numRuns: 3000 },
    );
  });
});
