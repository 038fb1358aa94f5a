import {
  environmentNames,
  findLayout,
  unknownEnvironment,
  type CompilerSettings,
  type EnvironmentLayout,
} from '@bunraku/compiler/layout';
import { FileCache } from '@bunraku/host';
import { diskHost } from '@bunraku/host/disk';
import type { DiagnosticError } from '@bunraku/values';
import { HttpError } from './http/http-error.ts';

/** Where environments are on disk, as of each call. The main thread never loads the compiler itself. */
export class Environments {
  private readonly files = new FileCache(diskHost);

  constructor(private readonly settings: CompilerSettings) {}

  find(name: string): EnvironmentLayout | undefined {
    this.files.beginRound();
    return findLayout(name, this.settings, this.files);
  }

  /** One that a client named. Agents tell this refusal from a missing file by its words. */
  requested(name: string): EnvironmentLayout {
    const layout = this.find(name);
    if (!layout) throw new HttpError(404, `Could not find environment '${name}'`);
    return layout;
  }

  /** Agents have their own copies of the vendored modules, in the versions that suit them. */
  syncedPart(modulepath: readonly string[]): string[] {
    return modulepath.filter((entry) => entry !== this.settings.vendormoduledir);
  }

  all(): EnvironmentLayout[] {
    this.files.beginRound();
    return environmentNames(this.settings, this.files).flatMap((name) => this.find(name) ?? []);
  }

  unknown(name: string): DiagnosticError {
    return unknownEnvironment(name, this.settings, this.files);
  }
}
