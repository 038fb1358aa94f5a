import { didYouMean, Hash, isArray, problem, toJson, type Value } from '@bunraku/values';
import { machineFacts } from '../facts/machine-facts.ts';
import { defineCommand, usageError } from '../shell/command.ts';
import { print } from '../terminal/output.ts';

/** The key that `name` starts with. A key may itself hold dots, as an interface's or a mount point's can. */
function dig(value: Value | undefined, name: string, whole: string): Value {
  const parts = isArray(value) ? new Hash(value.map((item, index) => [String(index), item])) : value;
  const keys = parts instanceof Hash ? [...parts.keys()].filter((key) => typeof key === 'string') : [];
  const key = keys.find((one) => one === name) ?? keys.find((one) => name.startsWith(`${one}.`));
  if (key === undefined) {
    throw problem('unknown-fact', `There is no fact '${whole}'`, { hint: didYouMean(name.split('.')[0]!, keys) });
  }
  const part = (parts as Hash).get(key)!;
  return key === name ? part : dig(part, name.slice(key.length + 1), whole);
}

export default defineCommand({
  description: 'A NAME may reach into a structured fact, as os.release.major does.',
  arguments: '[NAME...]',
  options: {
    'render-as': { choices: ['json', 'yaml'], doc: 'The format; JSON by default.' },
    'value-only': { doc: 'Print the value of one NAME without its name, and a string without quotes.' },
  },
  settings: ['environment', 'modulepath', 'include_legacy_facts', 'cloud_metadata', 'fact_timeout'],
  section: 'agent',
  examples: ['bunraku facts', 'bunraku facts os.release networking.ip', 'bunraku facts os.family --value-only'],
  async run({ args, options, settings, log }) {
    // `puppet facts show` is what people have in their fingers.
    const names = args[0] === 'show' ? args.slice(1) : args;
    if (options['value-only'] && names.length !== 1) throw usageError('--value-only needs exactly one NAME');
    const facts = await machineFacts(settings, log, settings.get('modulepath'));
    const chosen = names.length === 0 ? facts : new Hash(names.map((name) => [name, dig(facts, name, name)]));
    const shown = options['value-only'] ? chosen.get(names[0]!)! : chosen;
    if (options['render-as'] === 'yaml') print((await import('@bunraku/values/yaml')).toYaml(shown));
    else print(typeof shown === 'string' && !options['render-as'] ? shown : toJson(shown, { pretty: true }));
  },
});
