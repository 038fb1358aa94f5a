import path from 'node:path';
import type { CompilerSettings } from '@bunraku/compiler';
import { environmentLayout } from '@bunraku/compiler/layout';
import { validatePaths } from '@bunraku/compiler/validate';
import type { Host } from '@bunraku/host';
import { diskHost } from '@bunraku/host/disk';
import type { Diagnostic } from '@bunraku/values';
import { isInside } from '../cache/folders.ts';

/** Folders of an environment or a module that no compile reads as Puppet code or data. */
const NOT_COMPILED = new Set(['files', 'tasks', 'spec', 'examples', 'tests', 'plans', 'vendor', 'lib', 'docs']);

/** The errors in a version's code and data, apart from the modules in `trusted`, which are folders relative to `root`. */
export function errorsIn(
  environment: string,
  root: string,
  trusted: readonly string[],
  given: CompilerSettings,
  passed: Set<string>,
): Diagnostic[] {
  const settings = { ...given, environmentRoots: { [environment]: root } };
  const { modulepath, manifest } = environmentLayout(environment, settings, diskHost)!;
  const skipped = new Set(trusted.map((folder) => path.join(root, folder)));
  const isNeeded = (file: string): boolean =>
    [...modulepath, manifest].some((each) => `${each}/`.startsWith(`${file}/`));
  const top = diskHost.realPath(root);
  const host: Host = {
    ...diskHost,
    list(folder) {
      // A link may lead to anything on this machine.
      if (!isInside(top, diskHost.realPath(folder))) return [];
      const isTop = folder === root || modulepath.includes(path.dirname(folder));
      return diskHost.list(folder).filter(({ name }) => {
        const file = path.join(folder, name);
        return !skipped.has(file) && !(isTop && NOT_COMPILED.has(name) && !isNeeded(file));
      });
    },
  };
  return validatePaths([root], environment, settings, host, passed).diagnostics.filter(
    ({ severity }) => severity === 'error',
  );
}
