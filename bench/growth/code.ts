/** Manifests and data that grow. */
import type { Cost } from '../support/processes.ts';
import { compileCost, lines, type Shape } from './shape.ts';

const resources = (size: number, runs: number): Cost =>
  compileCost(runs, size / 2, {
    'manifests/site.pp': `define item(Integer $index) { notify { $title: message => "item \${index}" } }
      ${lines(size / 2, (i) => `item { 'i${i}': index => ${i}${i > 0 ? `, require => Item['i${i - 1}']` : ''} }`)}`,
  });

const classes = (size: number, runs: number): Cost =>
  compileCost(runs, size, {
    'manifests/site.pp': lines(size, (i) => `include many::c${i}`),
    ...Object.fromEntries(
      Array.from({ length: size }, (_, i) => [
        `modules/many/manifests/c${i}.pp`,
        `class many::c${i}(Integer $port = ${i}) { ${i > 0 ? 'require many::c0' : ''} notify { "c\${port}": } }`,
      ]),
    ),
  });

/** Each collector finds its own three of all the virtual resources, by tag, title or attribute. */
function collectors(size: number, runs: number): Cost {
  const declared = (i: number): string => `@notify { 'a${i}': tag => 't${i}'; 'b${i}': ; 'c${i}': message => 'm${i}' }`;
  const collector = (i: number): string =>
    `Notify <| tag == 't${i}' or title == 'b${i}' or message == 'm${i}' |> { withpath => true }`;
  return compileCost(runs, 3 * size, { 'manifests/site.pp': lines(size, declared) + lines(size, collector) });
}

const keys = (size: number, runs: number): Cost =>
  compileCost(runs, 1, {
    'hiera.yaml': 'version: 5\nhierarchy: [{ name: all, paths: ["%{facts.kernel}.yaml", common.yaml] }]',
    'data/Linux.yaml': lines(size, (i) => `key${i}: { kernel: "%{facts.kernel}" }`),
    'data/common.yaml': `lookup_options:\n${lines(size, (i) => `  key${i}: { merge: deep }`)}${lines(size, (i) => `key${i}: { number: ${i} }`)}`,
    'manifests/site.pp': `$sizes = Integer[0, ${size - 1}].map |$i| { lookup("key\${i}").size }
      if $sizes.unique == [2] { notify { 'merged': } }`,
  });

export const CODE_SHAPES: Readonly<Record<string, Shape>> = {
  resources: { name: 'Resources', smaller: 5000, cost: resources },
  classes: { name: 'Classes', smaller: 1000, cost: classes },
  collectors: { name: 'Collectors', smaller: 1000, cost: collectors },
  keys: { name: 'Hiera keys', smaller: 5000, cost: keys },
};
