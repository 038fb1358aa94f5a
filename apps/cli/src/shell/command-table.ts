/** Every command with its summary, in the order of the help. Only the one that runs is loaded. */
export const COMMANDS: ReadonlyMap<string, string> = new Map([
  ['compile', "Print a node's catalog"],
  ['apply', 'Apply a manifest or a saved catalog to this machine'],
  ['agent', "Fetch this machine's catalog from a server and apply it"],
  ['rollback', 'Undo a run'],
  ['server', 'Serve catalogs, files and certificates'],
  ['deploy', 'Turn the branches of a control repository into environments'],
  ['rollout', 'Move the fleet to a new commit in stages, and back if it fails'],
  ['run', 'Have agents run now'],
  ['ca', 'Manage certificates'],
  ['node', 'List, show, deactivate or purge the nodes in the store'],
  ['report', "Show a node's last run, and why it failed"],
  ['import', "Take over from Puppet, or bring in PuppetDB's data or another store"],
  ['query', 'Ask about the facts, resources and reports of all nodes'],
  ['enc', "Print a node's classification"],
  ['console', 'Print a login link for the web console'],
  ['diff', 'Show what a change of code does to catalogs'],
  ['explain', "Say why a resource is in a node's catalog"],
  ['graph', "Draw a node's relationships"],
  ['validate', 'Check manifests, templates and data for errors'],
  ['test', "Run a module's or a control repository's specs"],
  ['lookup', 'Look a key up in Hiera'],
  ['facts', "Print this machine's facts"],
  ['resource', 'Show or change resources on this machine'],
  ['describe', 'Describe a resource type'],
  ['config', 'Print settings'],
  ['completion', 'Print a completion script for a shell'],
]);

/** What stands in for the commands of Puppet's that have another name here, or none. */
export const PUPPET_COMMANDS: ReadonlyMap<string, string> = new Map([
  ['parser', "Use 'bunraku validate'."],
  ['epp', "'bunraku validate' checks templates too."],
  ['catalog', "Use 'bunraku compile', or 'bunraku apply --catalog'."],
  ['cert', "Use 'bunraku ca'."],
  ['master', "Use 'bunraku server'."],
  ['module', "List modules in a Puppetfile: 'bunraku deploy' and 'bunraku compile' fetch them."],
]);
