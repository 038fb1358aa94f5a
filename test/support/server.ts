import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import https from 'node:https';
import path from 'node:path';
import readline from 'node:readline';
import { buffer } from 'node:stream/consumers';
import type { SecureContext } from 'node:tls';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, vi } from 'vitest';
import { bunraku, CLI, stateFlags } from './cli.ts';
import { scratch, writeFiles, type Files } from './scratch.ts';

export interface Identity {
  cert?: string;
  key?: string;
}

export interface CallOptions {
  as?: Identity | { secureContext: SecureContext };
  body?: string | Buffer;
  headers?: Record<string, string>;
  agent?: https.Agent;
}

/** Retries until `check` stops throwing; the bound only ends a hang. */
export const eventually = <T>(check: () => T | Promise<T>) => vi.waitFor(check, { timeout: 60_000, interval: 50 });

/** Starts a command that runs until it is stopped, at the latest when the test ends. */
export function background(args: string[]) {
  const child = spawn(CLI[0], [CLI[1], ...args], { stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'close').then(([status]) => status as number | null);
  const lines: string[] = [];
  for (const input of [child.stdout, child.stderr])
    readline.createInterface({ input }).on('line', (line) => lines.push(line));
  const stop = (signal: NodeJS.Signals = 'SIGTERM') => {
    child.kill(signal);
    return exited;
  };
  onTestFinished(async () => {
    await stop('SIGKILL');
  });
  return { child: child as ChildProcess, exited, lines, stop };
}

/** A site's folder: `files` are the environment `production`, and `../NAME/…` reaches another. */
export function site(files: Files = {}) {
  const root = scratch();
  writeFiles(path.join(root, 'conf/code/environments/production'), { 'manifests/site.pp': '', ...files });
  return root;
}

export type Server = Awaited<ReturnType<typeof startServer>>;

/** Runs `bunraku server` on loopback for the current test. `flags` also go to its administration commands. */
export async function startServer(root: string, flags: string[] = [], wantedPort = 0) {
  const common = [...stateFlags(root), '--certname', 'localhost', '--key_type', 'ec', ...flags];
  const running = background(['server', '--bind', '127.0.0.1', '--serverport', String(wantedPort), ...common]);
  const log = () => running.lines.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line));
  const listening = () => log().find(({ msg }) => msg === 'listening');
  await eventually(() => expect(listening() ?? running.child.exitCode).not.toBeNull());
  if (!listening()) throw new Error(`The server did not start:\n${running.lines.join('\n')}`);
  const { port } = listening() as { port: number };

  const read = (file: string) => fs.readFileSync(path.join(root, 'ssl', file), 'utf8');
  const identity = (name: string): Identity => ({
    cert: read(`certs/${name}.pem`),
    key: read(`private_keys/${name}.pem`),
  });
  const command = (...args: string[]) => bunraku([...args, ...common]);

  async function call(method: string, url: string, { as, body, headers, agent }: CallOptions = {}) {
    const request = https.request({
      host: '127.0.0.1',
      servername: 'localhost',
      port,
      method,
      path: url,
      ca: read('certs/ca.pem'),
      agent: agent ?? false,
      headers: { 'X-Puppet-Version': '7.34.0', ...headers },
      ...as,
    });
    // A reset that follows the reply concerns nobody; one that cuts it short fails the reading below.
    request.on('error', () => {});
    const [response] = await once(request.end(body), 'response');
    const received = await buffer(response);
    const bytes = response.headers['content-encoding'] === 'gzip' ? gunzipSync(received) : received;
    return {
      status: response.statusCode as number,
      headers: response.headers as Record<string, string>,
      reused: request.reusedSocket,
      bytes,
      text: bytes.toString(),
      get json() {
        return JSON.parse(bytes.toString());
      },
    };
  }

  return {
    ...running,
    root,
    port,
    log,
    call,
    command,
    identity,
    administrator: identity('localhost'),
    deploy: (files: Files) => writeFiles(path.join(root, 'conf/code/environments/production'), files),

    async generate(...names: string[]) {
      expect(await command('ca', 'generate', ...names)).toMatchObject({ status: 0 });
      return names.map(identity);
    },

    /** Asks for a catalog as an agent does. */
    catalog(name: string, options: CallOptions & { facts?: object; form?: Record<string, string> }) {
      const facts = encodeURIComponent(JSON.stringify({ name, values: options.facts ?? {} }));
      const form = { environment: 'production', facts_format: 'application/json', facts, ...options.form };
      return call('POST', `/puppet/v3/catalog/${name}?environment=${form.environment}`, {
        ...options,
        body: new URLSearchParams(form).toString(),
      });
    },
  };
}

export const titles = (catalog: { resources: { type: string; title: string }[] }, type: string) =>
  catalog.resources.filter((resource) => resource.type === type).map(({ title }) => title);

/** A machine with our agent, whose state is in a folder of its own. */
export function machine(certname: string, server: { port: number }) {
  const root = scratch();
  const flags = [...stateFlags(root), '--certname', certname, '--key_type', 'ec'];
  const target = ['--server', 'localhost', '--serverport', String(server.port)];
  const run = async (...more: string[]) => {
    const { status, stdout, stderr } = await bunraku(['agent', ...flags, ...target, ...more]);
    return { status, output: stdout + stderr };
  };
  return {
    root,
    flags: [...flags, ...target],
    run,
    test: (...more: string[]) => run('--test', ...more),
    once: (...more: string[]) => run('--onetime', '--no-daemonize', '--detailed-exitcodes', ...more),
    cacheFile: path.join(root, 'var/client_data/catalog', `${certname}.json`),
    read: (file: string) => fs.readFileSync(path.join(root, file), 'utf8'),
  };
}

/** The least that the server takes for a report. */
export const reportOf = (host: string, more: object = {}) =>
  JSON.stringify({
    host,
    time: new Date().toISOString(),
    configuration_version: 1,
    transaction_uuid: crypto.randomUUID(),
    report_format: 12,
    puppet_version: '7.34.0',
    status: 'unchanged',
    transaction_completed: true,
    noop: false,
    noop_pending: false,
    environment: 'production',
    logs: [],
    metrics: {},
    resource_statuses: {},
    corrective_change: false,
    ...more,
  });
