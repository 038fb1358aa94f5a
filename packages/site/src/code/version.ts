import { environmentLayout, type CompilerSettings, type EnvironmentLayout } from '@bunraku/compiler/layout';
import { diskHost } from '@bunraku/host/disk';

/** Which code a compile reads, as plain data. Several versions of one environment can be in use side by side. */
export interface CodeVersion {
  /** The name that the code and the catalog are told. */
  readonly environment: string;
  /** Its folder; by default the one that the settings give that name. */
  readonly root?: string | undefined;
  /** For a version that has its own copy of code that settings name, as a revision of a repository may. */
  readonly paths?:
    | Partial<Pick<CompilerSettings, 'modulepath' | 'basemodulepath' | 'hieraConfig' | 'moduleOverlays'>>
    | undefined;
  /** For one that `deploy` built: the `code_id` of its catalogs, and the environment's link, which they name in place of `root`. */
  readonly deployed?: { readonly id: string; readonly link: string } | undefined;
}

export function settingsAt({ environment, root, paths }: CodeVersion, settings: CompilerSettings): CompilerSettings {
  return { ...settings, ...paths, ...(root !== undefined && { environmentRoots: { [environment]: root } }) };
}

/** Undefined when there is no such environment. */
export const layoutAt = (version: CodeVersion, settings: CompilerSettings): EnvironmentLayout | undefined =>
  environmentLayout(version.environment, settingsAt(version, settings), diskHost);
