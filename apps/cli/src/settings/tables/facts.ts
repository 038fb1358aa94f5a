import { duration, flag, location, optional, searchPath, text } from '../declare.ts';

export const FACTS = {
  libdir: location('$vardir/lib', "The folder that modules' Ruby plugins are synced to."),
  pluginfactdest: location('$vardir/facts.d', "The folder that modules' external facts are synced to."),
  factpath: searchPath('$libdir/facter:$vardir/facts', 'The folders of facts written in Ruby.'),
  facter_conf: searchPath(
    '/etc/puppetlabs/facter/facter.conf:/etc/facter/facter.conf',
    "Facter's settings file: the first of these that exists.",
  ),
  dns_domain: {
    ...optional(text, "The domain in this machine's fqdn fact, where only DNS would give it."),
    placeholder: 'NAME',
  },
  fact_timeout: duration('5m', 'How long one external or Ruby fact may take.'),
  cloud_metadata: flag(false, "Ask the cloud provider's metadata service for facts."),
  cloud_metadata_url: {
    ...text('http://169.254.169.254', 'Where cloud_metadata asks. Amazon, Google and Azure share the default.'),
    placeholder: 'URL',
  },
};
