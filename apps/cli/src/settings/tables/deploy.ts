import { count, location, optional, text } from '../declare.ts';

export const DEPLOY = {
  deploy_source: {
    ...optional(text, 'The control repository, unless --source or an r10k.yaml names it.'),
    placeholder: 'URL',
    secret: true,
  },
  r10k_config: optional(location, 'An r10k.yaml; by default the one in confdir, or where r10k looks.'),
  forge: {
    ...optional(text, "The Forge. It wins over a Puppetfile's; with neither, the public one is used."),
    placeholder: 'URL',
    secret: true,
  },
  module_cache: location('$vardir/module-cache', 'The folder for repositories and modules that have been fetched.'),
  deploy_keep: count('5', 'How many versions of an environment are kept, beside those that nodes still use.'),
};
