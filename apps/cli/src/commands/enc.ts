import { factsOf, Site } from '@bunraku/site';
import { toEncYaml } from '@bunraku/site/classifier';
import { problem, type Hash } from '@bunraku/values';
import { defineCommand } from '../shell/command.ts';
import { siteOptions } from '../site/site.ts';
import { print } from '../terminal/output.ts';

/** Set for the programs that this command runs, which under a shared puppet.conf may be this command again. */
const RUNNING = 'BUNRAKU_ENC_RUNNING';

const UNCLASSIFIED = '{"classes":{},"parameters":{}}';

/** This machine's facts would put the node in the wrong groups. */
async function factsFor(name: string, file: string | undefined, site: Site): Promise<Hash> {
  const facts = file === undefined ? await site.storedFacts(name) : await site.givenFacts(name, file);
  if (facts !== undefined) return factsOf({ name, facts });
  throw problem('no-facts', `The classifier matches on facts, and none are stored for ${name}`, {
    hint: 'Give them with --facts.',
  });
}

export default defineCommand({
  description:
    "It is the node's stored entry, else what the classifier says, else no classes. " +
    'Puppet can use this command as its external_nodes.',
  arguments: 'NODE',
  options: {
    facts: { value: 'FILE', doc: "The node's facts, for groups that match on them; by default its stored ones." },
    'render-as': { choices: ['yaml', 'json'], doc: 'The format; YAML by default.' },
  },
  settings: ['enc', 'enc_timeout', 'database'],
  section: 'server',
  examples: ['bunraku enc web1.example.com', 'bunraku enc web1.example.com --enc nodes.yaml --facts web1.json'],
  async run({ args: [node = ''], options, settings, log }) {
    const nested = process.env[RUNNING] !== undefined;
    process.env[RUNNING] = '1';
    const found = await Site.use(
      siteOptions(nested ? settings.with({ node_terminus: 'plain' }) : settings, log),
      (site) => site.classify(node, () => factsFor(node, options.facts, site)),
    );
    const document = found ?? UNCLASSIFIED;
    print(options['render-as'] === 'json' ? document : toEncYaml(document));
  },
});
