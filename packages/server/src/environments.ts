import type { EnvironmentLayout } from '@bunraku/compiler/layout';
import type { Versions } from '@bunraku/fleet/versions';
import type { CodeVersion } from '@bunraku/site';
import { Environments as SiteEnvironments } from '@bunraku/site/serving';
import type { CompilerSettings } from '@bunraku/compiler';
import { HttpError } from './http/http-error.ts';

export interface RequestedCode {
  readonly layout: EnvironmentLayout;
  /** Undefined for an environment that `deploy` does not keep. */
  readonly codeId: string | undefined;
}

export class Environments extends SiteEnvironments {
  constructor(
    settings: CompilerSettings,
    readonly versions: Versions,
  ) {
    super(settings);
  }

  /** One that a client named: at the version that it named, or else at the one that it is served. */
  async requested(name: string, node: string, codeId?: string): Promise<RequestedCode> {
    const version = codeId === undefined ? await this.versions.servedTo(name, node) : await this.named(name, codeId);
    const layout = this.find(version);
    // Agents tell this refusal from a missing file by its words.
    if (!layout) throw new HttpError(404, `Could not find environment '${name}'`);
    return { layout, codeId: version.deployed?.id };
  }

  private async named(name: string, codeId: string): Promise<CodeVersion> {
    const version = await this.versions.find(name, codeId);
    if (version) return version;
    throw new HttpError(404, `The environment '${name}' has no version '${codeId}'`);
  }
}
