import { defineCommand } from '../shell/command.ts';

export default defineCommand({
  description:
    'It makes its CA and its own certificate on the first start, and is ready when GET /status/v1/simple answers 200. ' +
    'SIGTERM lets the requests in progress finish.',
  settings: [
    'bind',
    'serverport',
    'certname',
    'dns_alt_names',
    'autosign',
    'environmentpath',
    'basemodulepath',
    'enc',
    'authconfig',
    'reports',
    'database',
    'workers',
    'max_queued_requests',
    'compile_timeout',
    'compile_memory',
  ],
  section: 'server',
  examples: [
    'bunraku server --environmentpath /etc/puppetlabs/code/environments',
    'bunraku server --database postgres://bunraku@db.example.com/bunraku --dns_alt_names puppet.example.com',
  ],
  run: async ({ settings }) => (await import('../server/start.ts')).start(settings),
});
