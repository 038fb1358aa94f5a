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
import { settingsAt, type CodeVersion } from './version.ts';

/** Where environments are on disk, as of each call. It does not load the compiler. */
export class Environments {
  private readonly files = new FileCache(diskHost);

  constructor(private readonly settings: CompilerSettings) {}

  find(version: CodeVersion): EnvironmentLayout | undefined {
    this.files.beginRound();
    return findLayout(version.environment, settingsAt(version, this.settings), this.files);
  }

  all(): EnvironmentLayout[] {
    this.files.beginRound();
    return environmentNames(this.settings, this.files).flatMap((environment) => this.find({ environment }) ?? []);
  }

  /** Agents have their own copies of the vendored modules, in the versions that suit them. */
  syncedPart(modulepath: readonly string[]): string[] {
    return modulepath.filter((entry) => entry !== this.settings.vendormoduledir);
  }

  unknown(name: string): DiagnosticError {
    return unknownEnvironment(name, this.settings, this.files);
  }
}
