/** Git repositories and a Forge on this machine, for tests and benchmarks. */
import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { gzipSync } from 'node:zlib';

type Files = Record<string, string | Buffer>;

const modeOf = (content: string | Buffer) => (content.slice(0, 2).toString() === '#!' ? 0o755 : 0o644);
/** Content that starts with `-> ` is a link's target. */
const targetOf = (content: string | Buffer) => /^-> (.*)/.exec(content.slice(0, 200).toString())?.[1];

/** A bare repository. */
export function repositoryIn(folder: string) {
  const git = (args: string[], input?: Buffer) =>
    execFileSync('git', ['--git-dir', folder, ...args], { input, encoding: 'utf8', stdio: 'pipe' }).trim();
  fs.mkdirSync(folder, { recursive: true });
  git(['init', '--quiet', '--template=', '--bare', '--initial-branch=production']);
  const known = new Set<string>();
  return {
    url: folder,
    git: (...args: string[]) => git(args),
    /** Adds to a branch, and gives the commit. */
    commit(files: Files, branch = 'production') {
      const changes = Object.entries(files).flatMap(([name, content]) => {
        const target = targetOf(content);
        const mode = target === undefined ? `100${modeOf(content).toString(8)}` : '120000';
        return [`M ${mode} inline ${name}\ndata ${Buffer.byteLength(target ?? content)}\n`, target ?? content, '\n'];
      });
      const parent = known.has(branch) ? `from refs/heads/${branch}^0\n` : '';
      const head = `commit refs/heads/${branch}\ncommitter T <t@example.com> 1700000000 +0000\ndata 6\nChange\n${parent}`;
      git(['fast-import', '--quiet'], Buffer.concat([head, ...changes].map((part) => Buffer.from(part))));
      known.add(branch);
      return git(['rev-parse', `refs/heads/${branch}`]);
    },
  };
}

/** Names go in as they are, so that an archive can be a bad one. */
export function archiveOf(files: Files) {
  const blocks = Object.entries(files).flatMap(([name, content]) => {
    const target = targetOf(content);
    const body = Buffer.from(target === undefined ? content : '');
    const isFolder = name.endsWith('/');
    const header = Buffer.alloc(512);
    const cut = name.length > 100 ? name.indexOf('/', name.length - 100) : -1;
    const octal = (number: number, width: number) => number.toString(8).padStart(width, '0');
    header.write(name.slice(cut + 1));
    header.write(
      `${octal(isFolder ? 0o755 : modeOf(content), 7)}\0${octal(0, 7)}\0${octal(0, 7)}\0${octal(body.length, 11)}\0`,
      100,
    );
    header.write(
      `${octal(1_700_000_000, 11)}\0        ${isFolder ? '5' : target === undefined ? '0' : `2${target}`}`,
      136,
    );
    header.write(`ustar\0${octal(0, 2)}`, 257);
    header.write(name.slice(0, Math.max(cut, 0)), 345);
    header.write(
      `${octal(
        header.reduce((sum, byte) => sum + byte, 0),
        6,
      )}\0 `,
      148,
    );
    return [header, body, Buffer.alloc(-body.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

/** Serves the v3 API, and below `/git/` the repositories in `gitFolder` by git's plain HTTP protocol. */
export async function startForge({ login, gitFolder }: { login?: string; gitFolder?: string } = {}) {
  const bodies = new Map<string, string | Buffer>();
  const requests: string[] = [];
  const held = new Map<string, Promise<unknown>>();
  const server = http.createServer(async (request, response) => {
    const route = request.url!.replace(/\?.*/, '');
    requests.push(route);
    await held.get(route);
    if (login && request.headers.authorization !== `Basic ${btoa(login)}`) {
      return response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="test"' }).end();
    }
    const file = gitFolder && route.startsWith('/git/') && path.join(gitFolder, route.slice('/git/'.length));
    const body = file && fs.existsSync(file) ? fs.readFileSync(file) : bodies.get(route);
    const type = typeof body === 'string' ? 'application/json' : 'application/octet-stream';
    return response.writeHead(body === undefined ? 404 : 200, { 'Content-Type': type }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    bodies,
    /** Answers for a route wait until the function that this gives is called. */
    hold(route: string) {
      let release!: () => void;
      held.set(route, new Promise<void>((resolve) => (release = resolve)));
      return release;
    },
    /** The last release of a module is its current one. */
    release(slug: string, version: string, files: Files) {
      const name = `${slug}-${version}`;
      const all = { 'metadata.json': JSON.stringify({ name: slug, version, author: slug.split('-')[0] }), ...files };
      const entries = Object.entries(all).flatMap(([file, content]) => {
        const parts = [name, ...file.split('/')];
        return [
          ...parts.slice(1).map((_part, depth) => [`${parts.slice(0, depth + 1).join('/')}/`, '']),
          [parts.join('/'), content],
        ];
      });
      const archive = archiveOf(Object.fromEntries(entries));
      const sums = { file_md5: hash('md5', archive), file_sha256: hash('sha256', archive), file_size: archive.length };
      const release = { slug: name, version, file_uri: `/v3/files/${name}.tar.gz`, ...sums };
      bodies.set(release.file_uri, archive);
      bodies.set(`/v3/releases/${name}`, JSON.stringify(release));
      bodies.set(`/v3/modules/${slug}`, JSON.stringify({ slug, deprecated_at: null, current_release: release }));
    },
    close: () => {
      server.closeAllConnections();
      server.close();
    },
  };
}
