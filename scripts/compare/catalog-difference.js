// Compares two catalogs on everything that decides what an agent does.
import { isDeepStrictEqual } from 'node:util';

const TOKEN = /"(?:[^"\\]+|\\.)*"|(-?\d[\d.eE+-]*)/g;

/** Numbers keep their spelling, so that 1.0 is not 1 and large integers are not rounded. */
const parse = (json) => JSON.parse(json.replace(TOKEN, (token, number) => (number ? `{"number":"${number}"}` : token)));

function* observations(json) {
  const { classes, resources, edges } = parse(json);
  const refs = resources.map(({ type, title }) => `${type}[${title}]`);
  yield ['classes', [...new Set(classes)].sort((a, b) => a.localeCompare(b))];
  yield ['resources', refs];
  for (const [index, { kind, exported, tags, parameters = {}, sensitive_parameters = [] }] of resources.entries()) {
    yield [`${refs[index]} kind`, [kind, Boolean(exported)]];
    yield [`${refs[index]} tags`, tags.toSorted()];
    yield [`${refs[index]} sensitive parameters`, sensitive_parameters.toSorted()];
    // As text, because the order of a hash's keys counts.
    for (const [name, value] of Object.entries(parameters)) yield [`${refs[index]} ${name}`, JSON.stringify(value)];
  }
  yield ['edges', edges.map(({ source, target }) => `${source} > ${target}`).sort()];
}

/** The first difference in words, or undefined. */
export function catalogDifference(expectedJson, actualJson) {
  const [expected, actual] = [expectedJson, actualJson].map((json) => new Map(observations(json)));
  const subject = [...expected.keys(), ...actual.keys()].find(
    (key) => !isDeepStrictEqual(expected.get(key), actual.get(key)),
  );
  if (subject === undefined) return undefined;
  const [wanted, got] = [expected, actual].map((catalog) => String(catalog.get(subject) ?? '(absent)'));
  let same = 0;
  while (same < wanted.length && wanted[same] === got[same]) same++;
  const around = (text) => text.slice(Math.max(0, same - 50), same + 110);
  return `${subject}\n    Puppet:  ${around(wanted)}\n    bunraku: ${around(got)}`;
}
