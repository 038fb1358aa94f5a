import type { Call, CompileRequest, CompileResult, CompilerOptions, CompilerSettings } from '@bunraku/compiler';
import type { Host } from '@bunraku/host';
import { diskHost } from '@bunraku/host/disk';
import { decodeExport, encodeQuery } from '@bunraku/store/light';
import { Hash } from '@bunraku/values';
import type { Ask } from './asking/questions.ts';
import { parseClassification } from './classifier/document.ts';
import { compileAsDeployed } from './code/as-deployed.ts';
import { LoadedVersions } from './code/loaded-versions.ts';
import type { CodeVersion } from './code/version.ts';
import { factsOf } from './facts/sent-facts.ts';
import type { SiteNode } from './node.ts';
import { trustedOf } from './trusted.ts';

/** What is up to the caller. All that says who the node is comes from the node. */
export interface CompileOptions extends Pick<
  CompileRequest,
  'log' | 'manifest' | 'version' | 'underLoad' | 'loadedCode' | 'explain' | 'onRead' | 'watcher'
> {
  /** Absent where there is no store. */
  readonly ask?: Ask | undefined;
}

function requestFor(node: SiteNode, { environment }: CodeVersion, { ask, ...options }: CompileOptions): CompileRequest {
  const { name, classification, serverFacts } = node;
  return {
    ...options,
    node: name,
    environment,
    facts: factsOf(node),
    trusted: trustedOf(node),
    serverFacts: Hash.of(serverFacts),
    // The classifier had its say when the version was chosen.
    classification: classification === undefined ? undefined : { ...parseClassification(classification), environment },
    exports: ask && { find: (query) => ask({ kind: 'exports', subject: encodeQuery(query) }).map(decodeExport) },
    queries: ask && ((query) => ask({ kind: 'query', subject: query })),
  };
}

/** The one way from a node and a version of the code to a catalog. It keeps code loaded between compiles. */
export class NodeCompiler {
  private readonly versions: LoadedVersions;

  /** `supervised` on a thread of the pool, which is ended if a compile overruns. */
  constructor(settings: CompilerSettings, { host = diskHost, ...options }: CompilerOptions & { host?: Host } = {}) {
    this.versions = new LoadedVersions(settings, host, options);
  }

  compile(node: SiteNode, version: CodeVersion, options: CompileOptions): CompileResult {
    const request = requestFor(node, version, options);
    return compileAsDeployed(version, (at) =>
      this.versions.use(at, (compiler, isNew) =>
        compiler.compile({ ...request, underLoad: request.underLoad && !isNew }),
      ),
    );
  }

  /** Calls back in the node's top scope. Its manifests run first only if `evaluate` asks for it. */
  withNode<Result>(
    node: SiteNode,
    version: CodeVersion,
    { evaluate, ...options }: CompileOptions & { readonly evaluate: boolean },
    use: (call: Call) => Result,
  ): Result {
    const request = requestFor(node, version, options);
    return this.versions.use(version, (compiler) => compiler.withNode(request, use, { evaluate }));
  }

  /** Ends the Ruby processes. */
  close(): void {
    this.versions.close();
  }
}
