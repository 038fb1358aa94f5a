/** Which hierarchies a compile has: the global one, the environment's and each module's. */
import path from 'node:path';
import { problem, warningDiagnostic } from '@bunraku/values';
import type { CompilationView } from '../call.ts';
import type { Environment } from '../loader/environment.ts';
import { impliedConfig, readConfig, type HieraConfig } from './config.ts';
import { Hierarchy } from './hierarchy.ts';

/** The hierarchies that may answer the keys of one module, or those of none. */
export interface Stack {
  /** Global, environment and module; undefined where there is no `hiera.yaml`. */
  readonly layers: readonly (Hierarchy | undefined)[];
  /** The module's `default_hierarchy`. */
  readonly fallback: Hierarchy | undefined;
}

/** What a module without a version 5 `hiera.yaml` may ask for in its `metadata.json`. */
function dataProviderOf(environment: Environment, root: string): string | undefined {
  const known = environment.shared(dataProviders);
  if (!known.has(root)) {
    const file = path.join(root, 'metadata.json');
    known.set(
      root,
      environment.watch(file)
        ? /"data_provider"\s*:\s*"(\w+)"/.exec(environment.files.host.readSource(file).text)?.[1]
        : undefined,
    );
  }
  return known.get(root);
}

const dataProviders = (): Map<string, string | undefined> => new Map();

export class Layers {
  readonly global: Hierarchy | undefined;
  readonly environment: Hierarchy | undefined;
  private readonly stacks = new Map<string | undefined, Stack>();

  constructor(private readonly compilation: CompilationView) {
    const { settings, environment } = compilation;
    const global = settings.hieraConfig === undefined ? undefined : this.globalConfig(settings.hieraConfig);
    const own = environment.root === undefined ? undefined : this.environmentConfig(environment.root);
    for (const config of [global, own]) {
      if (!config?.defaultHierarchy) continue;
      throw problem('bad-hiera-config', "Only a module may have a 'default_hierarchy'", {
        at: config.placeOf('default_hierarchy'),
      });
    }
    this.global = global && new Hierarchy('global', global, global.hierarchy);
    this.environment = own && new Hierarchy(`environment ${environment.name}`, own, own.hierarchy);
  }

  stackFor(module: string | undefined): Stack {
    let stack = this.stacks.get(module);
    if (!stack) {
      const config = module === undefined ? undefined : this.moduleConfig(module);
      const own = config && new Hierarchy(`module ${module}`, config, config.hierarchy, module);
      const defaults = config?.defaultHierarchy;
      const fallback = defaults && new Hierarchy(`default_hierarchy of module ${module}`, config, defaults, module);
      this.stacks.set(module, (stack = { layers: [this.global, this.environment, own], fallback }));
    }
    return stack;
  }

  private read(file: string): HieraConfig | undefined {
    const config = this.compilation.environment.files.read(file, readConfig);
    if (config && config.version < 5 && this.compilation.settings.strict !== 'off') {
      const message = `Version ${config.version} of hiera.yaml is deprecated; convert it to version 5`;
      this.compilation.warnOnce(file, warningDiagnostic('old-hiera-config', message, { at: { file } }));
    }
    return config;
  }

  private globalConfig(file: string): HieraConfig {
    const config = this.read(file) ?? impliedConfig(file);
    if (config.version !== 4) return config;
    throw problem('bad-hiera-config', 'The global hiera.yaml cannot be of version 4', { at: { file } });
  }

  private configIn(root: string, file = `${root}/hiera.yaml`): HieraConfig | undefined {
    const config = this.read(file);
    if (config?.version !== 3) return config;
    const details = { at: { file }, hint: "A file without 'version: 5' is of version 3." };
    const fault = [
      'misplaced-hiera-config',
      'A version 3 hiera.yaml counts only in the global layer',
      details,
    ] as const;
    if (this.compilation.settings.strict === 'error') throw problem(...fault);
    this.compilation.warnOnce(file, warningDiagnostic(...fault));
    return undefined;
  }

  private moduleConfig(name: string): HieraConfig | undefined {
    const { environment, settings } = this.compilation;
    const root = environment.modules.get(name)?.root;
    if (root === undefined) return undefined;
    const replacement = settings.moduleHieraConfigs?.[root];
    if (replacement === null) return undefined;
    const config = this.configIn(root, replacement);
    if (config?.version === 5) return config;
    return providedConfig(dataProviderOf(environment, root), config, name, path.join(root, 'metadata.json'));
  }

  private environmentConfig(root: string): HieraConfig | undefined {
    const config = this.configIn(root);
    if (config?.version === 5) return config;
    const { dataProvider } = this.compilation.environment.layout;
    return providedConfig(dataProvider, config, 'environment', path.join(root, 'environment.conf'));
  }
}

/** Before version 5, `file` names the provider of the data of a module or an environment. */
function providedConfig(
  provider: string | undefined,
  config: HieraConfig | undefined,
  owner: string,
  file: string,
): HieraConfig | undefined {
  if (provider === undefined) return config;
  if (provider === 'none') return undefined;
  if (provider === 'hiera') return config ?? impliedConfig(file);
  if (provider !== 'function')
    throw problem('bad-hiera-config', `Unknown data provider '${provider}'`, { at: { file } });
  const backend = `${owner}::data`;
  return impliedConfig(file, { name: backend, kind: 'v4_data_hash', backend, locations: { kind: 'none' } });
}
