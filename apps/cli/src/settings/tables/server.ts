import { count, duration, flag, list, location, optional, text } from '../declare.ts';

export const SERVER = {
  bind: {
    ...optional(text, 'The address that the server listens on; by default all, IPv4 and IPv6.'),
    placeholder: 'ADDRESS',
  },
  dns_alt_names: list('', "Other names for this machine's certificate."),
  autosign: text('false', 'Which requests are signed at once: false, true, a file of names, or a policy executable.'),
  ca_ttl: duration('5y', 'How long a new certificate is valid.'),
  allow_subject_alt_names: flag(false, 'Sign requests that ask for alternative names.'),
  allow_authorization_extensions: flag(false, 'Sign requests that ask for authorization extensions.'),
  query_allowlist: list('', "The certnames, beside those of administrators, that may use PuppetDB's query API."),
  authconfig: optional(
    location,
    'A Puppet Server auth.conf, or none; by default the one that Puppet Server would read.',
  ),
  reports: list(
    'store',
    "What else is done with a report, which is always stored: http, log, or a module's processor.",
  ),
  reporturl: {
    ...text('http://localhost:3000/reports/upload', 'Where the processor http posts reports.'),
    placeholder: 'URL',
  },
  report_timeout: duration('3m', 'How long a processor may take over one report; 0 for no limit.'),
  failure_webhook: {
    ...optional(text, 'A URL that is posted a summary of each run that failed.'),
    placeholder: 'URL',
    secret: true,
  },
  server_datadir: location(
    '$vardir/server_data',
    "Its folder facts has each node's facts as JSON, for a classifier program.",
  ),
  yamldir: location('$vardir/yaml', 'Its folder facts has them as YAML.'),
  workers: optional(count, 'How many compiles run at once; by default one for each core.'),
  max_queued_requests: count('1000', 'How many compiles may wait for a worker.'),
  compile_memory: count('1024', 'The memory that one worker may use, in MiB.'),
  drain_timeout: duration('60s', 'How long requests in progress may go on after SIGTERM.'),
  fileserverconfig: location('$confdir/fileserver.conf', 'The file that declares further file mounts.'),
};
