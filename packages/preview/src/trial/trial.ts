import type { CompileResult } from '@bunraku/compiler';
import { factsOf, Site, type SiteNode, type SiteOptions } from '@bunraku/site';
import { DiagnosticError, parseJson, Source, type Log } from '@bunraku/values';
import { addNamed, addNamedParameters } from '../secrets/by-name.ts';
import { SecretFlow } from '../secrets/secret-flow.ts';
import type { SecretTexts } from '../secrets/secret-texts.ts';
import { withOriginalPaths, type Relocation } from './relocation.ts';
import { withScratchState } from './scratch-state.ts';
import { temporaryFolder } from './temporary-folder.ts';

export interface TrialOptions extends SiteOptions {
  /** Facts, variables and parameters with names such as `password` are secrets too. */
  readonly secretsByName?: boolean | undefined;
}

/** A site whose compiles change nothing, and keep their secrets out of their messages. */
export class Trial {
  private constructor(
    readonly site: Site,
    private readonly relocation: Relocation,
    private readonly secretsByName = false,
  ) {}

  static async run<Result>(options: TrialOptions, work: (trial: Trial) => Promise<Result>): Promise<Result> {
    const { settings, relocation } = withScratchState(options.compiler, temporaryFolder({ onSignals: false }));
    return Site.use({ ...options, compiler: settings }, (site) =>
      work(new Trial(site, relocation, options.secretsByName)),
    );
  }

  /** Adds the secrets that it meets to `secrets`. What `use` throws is redacted too. */
  async compile<Result>(
    node: SiteNode,
    secrets: SecretTexts,
    use: (result: CompileResult) => Result,
    { quiet = false } = {},
  ): Promise<Result> {
    const log: Log = ({ message, diagnostic, ...entry }) => {
      const shown = {
        message: secrets.redact(message),
        diagnostic: diagnostic && secrets.redactDiagnostic(diagnostic),
      };
      if (!quiet) this.site.options.log({ ...entry, ...shown });
    };
    if (this.secretsByName) {
      addNamed(secrets, [factsOf(node), parseJson(new Source(undefined, node.classification ?? '{}'))]);
    }
    try {
      const result = await this.site.compile(node, { explain: true, watcher: new SecretFlow(secrets), log });
      if (this.secretsByName) addNamedParameters(secrets, [...result.catalog.resources, ...result.exports]);
      const provenance = (): ReturnType<NonNullable<CompileResult['provenance']>> =>
        withOriginalPaths(result.provenance!(), [this.relocation]);
      return use({ ...withOriginalPaths(result, [this.relocation]), provenance });
    } catch (error) {
      throw error instanceof DiagnosticError ? new DiagnosticError(secrets.redactDiagnostic(error.diagnostic)) : error;
    }
  }
}
