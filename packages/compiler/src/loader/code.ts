import path from 'node:path';
import { builtinSchemas } from '@bunraku/catalog';
import type { FileReader } from '@bunraku/host';
import {
  applyStrictness,
  checkModuleFile,
  type FunctionDefinition,
  type Manifest,
  type TypeAliasDefinition,
} from '@bunraku/language';
import { builtinType, DiagnosticError, problem, Source, type Diagnostic, type Span } from '@bunraku/values';
import type { CompileRequest } from '../request.ts';
import { manifestsUnder, requireTree, spanIn, type CodeReaders, type ParsedFile } from './code-files.ts';
import { DeclaredNames, type Declared } from './declared-names.ts';
import { Definition } from './definition.ts';
import type { Environment } from './environment.ts';
import { hintForName, type NameKind } from './name-hints.ts';
import { byName, canonicalName } from './names.ts';

const readText: FileReader<string> = (file, host) => host.readSource(file).text;
const plainCode = (): { code?: Code } => ({});

/**
 * Finds the text that defines a name in one environment. The answer depends only on the files that the name points to, never
 * on what earlier compiles happened to load, so that compiles can share it.
 */
export class Code {
  readonly site = new DeclaredNames('', this);
  readonly main: Definition;
  /** Found while reading files, for the compile that read them to log. */
  readonly warnings: Diagnostic[] = [];

  private readonly loaded = new Map<string, DeclaredNames | undefined>();
  private readonly derived = new Map<unknown, unknown>();

  constructor(
    readonly environment: Environment,
    readonly readers: CodeReaders,
    manifest: CompileRequest['manifest'],
  ) {
    const texts = this.readSite(manifest).map(({ source, tree, warnings }) => {
      this.report(warnings);
      this.site.add(tree.body, source);
      return { span: spanIn(source, tree.body), body: tree.body };
    });
    this.main = new Definition('class', '', '', texts);
    for (const [name, { span }] of this.site.types)
      if (builtinType(name) || builtinSchemas.has(name)) throw redefined(name, span);
  }

  readonly findClass = byName((name) => this.findDeclared(name, (names) => names.find('class', name)));

  /** This and the next two take a canonical name. */
  findDefinedType(name: string): Definition | undefined {
    return this.findDeclared(name, (names) => names.find('define', name));
  }

  findFunction(name: string): Declared<FunctionDefinition> | undefined {
    const pick = (names: DeclaredNames): Declared<FunctionDefinition> | undefined => names.functions.get(name);
    return this.findInOwnFile('functions', name, pick) ?? this.findDeclared(name, pick);
  }

  findTypeAlias(name: string): Declared<TypeAliasDefinition> | undefined {
    const pick = (names: DeclaredNames): Declared<TypeAliasDefinition> | undefined => names.types.get(name);
    return this.findInOwnFile('types', name, pick) ?? this.findDeclared(name, pick);
  }

  /** `builtIn` are further names of that kind, which no file defines. */
  hintFor(kind: NameKind, name: string, builtIn: Iterable<string> = []): string | undefined {
    return hintForName(this, kind, canonicalName(name), builtIn);
  }

  /** State that lives as long as this code does. `create` is both the key and the maker. */
  shared<State>(create: (code: Code) => State): State {
    let state = this.derived.get(create) as State | undefined;
    if (state === undefined) this.derived.set(create, (state = create(this)));
    return state;
  }

  /** Under all manifests that define nothing a name means the same, so they share what was made of the modules. */
  sharedWithOtherManifests(): Code {
    const { environment, readers, site, warnings } = this;
    if (site.definitions.size + site.functions.size + site.types.size > 0) return this;
    const shared = (environment.shared(plainCode).code ??= new Code(environment, readers, { code: '' }));
    shared.warnings.push(...warnings.splice(0));
    return shared;
  }

  /** Throws the first of a file's findings that is an error under these settings, and keeps the rest. */
  report(findings: readonly Diagnostic[]): void {
    for (const finding of applyStrictness(findings, this.environment.settings.strict)) {
      if (finding.severity === 'error') throw new DiagnosticError(finding);
      this.warnings.push(finding);
    }
  }

  private readSite(manifest: CompileRequest['manifest']): ParsedFile<Manifest>[] {
    if (manifest && 'code' in manifest) {
      const source = new Source(undefined, manifest.code);
      return manifest.code === '' ? [] : [requireTree(source, this.readers.parser.manifest(source))];
    }
    if (manifest && !this.environment.watch(manifest.path)) {
      throw problem('missing-manifest', `Could not find the manifest ${manifest.path}`);
    }
    const { name, overruledBy } = this.environment.layout;
    if (!manifest && overruledBy !== undefined) {
      const conflict = `The environment.conf of '${name}' names another manifest than ${overruledBy}`;
      throw problem('bad-environment-conf', `${conflict}, which disable_per_environment_manifest forbids`);
    }
    const place = manifest?.path ?? this.environment.layout.manifest;
    const files = place === undefined ? [] : manifestsUnder(this.environment, place);
    return files.map((file) => this.environment.files.read(file, this.readers.manifest)!);
  }

  /** Looks in the site manifest, then for `a::b::c` in `a/manifests/b/c.pp`, `b.pp` and `init.pp`. */
  private findDeclared<Item>(name: string, pick: (names: DeclaredNames) => Item | undefined): Item | undefined {
    const inSite = pick(this.site);
    if (inSite) return inSite;
    const [moduleName = '', ...segments] = name.split('::');
    const root = this.environment.modules.get(moduleName)?.root;
    if (root === undefined) return undefined;
    const stems = ['init', ...segments.map((_segment, index) => segments.slice(0, index + 1).join('/'))];
    const files = stems.map((stem) => `${root}/manifests/${stem}.pp`);
    for (let file = files.pop(); file !== undefined; file = files.pop()) {
      const names = this.load(file, moduleName);
      const found = names && pick(names);
      if (!found) continue;
      for (const outer of files) this.refuseRival(name, names, outer, moduleName);
      return found;
    }
    return undefined;
  }

  /** Of two files that define one name, Puppet uses whichever it happened to read first, or fails. */
  private refuseRival(name: string, names: DeclaredNames, file: string, moduleName: string): void {
    const text = this.environment.watch(file) ? this.environment.files.read(file, readText) : undefined;
    if (!text?.includes(name) || !new RegExp(`^\\s*(?:class|define)\\s+(?:::)?${name}[\\s({]`, 'm').test(text)) return;
    const rival = this.load(file, moduleName)?.definitions.get(name);
    if (!rival) return;
    throw problem('duplicate-definition', `'${name}' is defined in two files of its module`, {
      at: names.definitions.get(name)?.span,
      related: [{ label: 'also defined', at: rival.span }],
    });
  }

  /** Functions and types have a file each, in the environment's own folder or in their module's. */
  private findInOwnFile<Item>(
    folder: 'functions' | 'types',
    name: string,
    pick: (names: DeclaredNames) => Item | undefined,
  ): Item | undefined {
    const segments = name.split('::');
    const global = segments.length === 1 || segments[0] === 'environment';
    const root = global ? this.environment.root : this.environment.modules.get(segments[0]!)?.root;
    if (root === undefined) return undefined;
    const file = `${path.join(root, folder, ...segments.slice(global ? 0 : 1))}.pp`;
    const names = this.load(file, global ? '' : segments[0]!);
    if (!names) return undefined;
    const found = pick(names);
    const { source, tree } = this.environment.files.read(file, this.readers.manifest)!;
    if (found && tree.body.statements.length === 1) return found;
    const what = folder === 'functions' ? 'function' : 'type';
    const culprit = tree.body.statements.at(-1);
    throw problem('misplaced-definition', `This file must define the ${what} '${name}' and nothing else`, {
      at: culprit ? spanIn(source, culprit) : { file },
    });
  }

  private load(file: string, moduleName: string): DeclaredNames | undefined {
    if (this.loaded.has(file)) return this.loaded.get(file);
    const parsed = this.environment.watch(file) ? this.environment.files.read(file, this.readers.manifest) : undefined;
    const root = this.environment.modules.get(moduleName)?.root;
    if (parsed) this.report(parsed.warnings);
    if (parsed && root) this.report(checkModuleFile(parsed.tree, parsed.source, moduleName + file.slice(root.length)));
    const names = parsed && new DeclaredNames(moduleName, this).add(parsed.tree.body, parsed.source);
    this.loaded.set(file, names);
    return names;
  }
}

export const redefined = (name: string, at: Span): Error =>
  problem('duplicate-definition', `'${name}' is built in; cannot redefine`, { at });
