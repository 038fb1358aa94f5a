import type { Call } from '@bunraku/compiler';
import { explainLookup, keyNotFound, lookupOptionsFor } from '@bunraku/compiler/lookup';
import { Site } from '@bunraku/site';
import { Hash, printLiteral, stringify, toJson, type Value } from '@bunraku/values';
import { toYaml } from '@bunraku/values/yaml';
import { explanationData, explanationText } from '../lookup/explanation.ts';
import { defineCommand, usageError, type OptionValues } from '../shell/command.ts';
import { NODE_OPTIONS, NODE_SETTINGS, suppliedSiteOptions } from '../site/site.ts';
import { painter, print, type Paint } from '../terminal/output.ts';

const OPTIONS = {
  node: { value: 'NAME', doc: 'The node whose facts choose the levels; this machine by default.' },
  ...NODE_OPTIONS,
  explain: { doc: 'Show each level that was tried.' },
  'explain-options': { doc: 'Show the lookup_options that apply to each key.' },
  merge: { choices: ['first', 'unique', 'hash', 'deep'], doc: 'The merge; by default that of lookup_options.' },
  'knock-out-prefix': { value: 'PREFIX', doc: 'In a deep merge, marks the elements to remove.' },
  'sort-merged-arrays': { doc: 'In a deep merge, sort the merged arrays.' },
  'merge-hash-arrays': { doc: 'In a deep merge, merge arrays of hashes by position.' },
  type: { value: 'TYPE', doc: 'Fail unless the value is of this data type.' },
  default: { value: 'TEXT', doc: 'The value if no key is found.' },
  compile: { short: 'c', doc: 'Evaluate the manifests first, for a hierarchy that uses their variables.' },
  'render-as': { choices: ['yaml', 'json', 's'], doc: 'YAML by default, and text (s) for an explanation.' },
} as const;

type Chosen = OptionValues<typeof OPTIONS>;

function mergeOf(options: Chosen): Value {
  const deep = Hash.of({
    knockout_prefix: options['knock-out-prefix'],
    sort_merged_arrays: options['sort-merged-arrays'] || undefined,
    merge_hash_arrays: options['merge-hash-arrays'] || undefined,
  });
  if (options.merge === 'deep') return deep.set('strategy', 'deep');
  if (deep.size === 0) return options.merge ?? null;
  throw usageError('--knock-out-prefix, --sort-merged-arrays and --merge-hash-arrays need --merge deep');
}

function render(value: Value, format: Chosen['render-as'] = 'yaml'): string {
  if (format === 's') return stringify(value);
  return format === 'json' ? toJson(value) : toYaml(value);
}

function answer(call: Call, names: readonly string[], options: Chosen, paint: Paint): string {
  const format = options['render-as'];
  const isText = format === undefined || format === 's';
  const applied = options['explain-options'] && new Hash(names.map((name) => [name, lookupOptionsFor(call, name)]));
  const preface = applied
    ? names.map((name) => `lookup_options of ${name}: ${printLiteral(applied.get(name)!)}\n`)
    : [];
  if (applied && !options.explain) return isText ? preface.join('') : render(applied, format);

  const { default: fallback } = options;
  const { value, steps } = explainLookup(call, {
    names,
    type: options.type === undefined ? undefined : call.compilation.parseType(options.type),
    merge: mergeOf(options),
    otherwise: fallback === undefined ? undefined : () => fallback,
  });
  if (!options.explain) {
    if (value === undefined) throw keyNotFound(call, names);
    return render(value, format);
  }
  if (isText) return preface.join('') + explanationText(steps, value, paint);
  const data = explanationData(steps, value);
  return render(applied ? data.set('lookup_options', applied) : data, format);
}

export default defineCommand({
  description: 'It prints the value of the first key that has one, and exits with 1 if none has.',
  arguments: 'KEY...',
  options: OPTIONS,
  settings: [...NODE_SETTINGS, 'hiera_config'],
  section: 'server',
  examples: [
    'bunraku lookup ntp::servers --node web1.example.com --explain',
    'bunraku lookup users --merge deep --facts web1.json --render-as json',
  ],
  run: async ({ args, options, settings, log }) =>
    Site.use(await suppliedSiteOptions(settings, log), async (site) => {
      const node = await site.node(options.node ?? settings.get('certname'), options.facts);
      print(await site.withNode(node, options.compile, (call) => answer(call, args, options, painter(settings))));
    }),
});
