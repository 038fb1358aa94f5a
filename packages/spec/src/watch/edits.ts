import fs from 'node:fs';
import path from 'node:path';

/** An editor saves in several steps. */
const QUIET_MS = 150;
const IGNORED = /(?:^|\/)(?:\.[^/]*|node_modules|vendor|coverage|pkg|spec\/fixtures\/modules)(?:\/|$)|~$|\.sw.$/;

function foldersUnder(root: string, relative = ''): string[] {
  const entries = fs.readdirSync(path.join(root, relative), { withFileTypes: true });
  const inner = entries.filter((entry) => entry.isDirectory()).map(({ name }) => path.join(relative, name));
  return [relative, ...inner.filter((folder) => !IGNORED.test(folder)).flatMap((folder) => foldersUnder(root, folder))];
}

/** The relative paths of the next files to change. Node's recursive watch would also walk every fixture. */
export function nextEdits(root: string, ignored: readonly string[]): Promise<string[]> {
  const edited = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  return new Promise((resolve) => {
    const watchers = foldersUnder(root).map((folder) =>
      fs.watch(path.join(root, folder), (_event, name) => {
        const file = path.join(folder, name ?? '');
        if (IGNORED.test(file) || ignored.includes(file)) return;
        edited.add(file);
        clearTimeout(timer);
        timer = setTimeout(() => {
          for (const watcher of watchers) watcher.close();
          resolve([...edited]);
        }, QUIET_MS);
      }),
    );
  });
}
