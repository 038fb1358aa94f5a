import { hash } from 'node:crypto';
import path from 'node:path';
import type { Host } from '@bunraku/host';
import { applyStrictness, checkModuleFile, parseManifest, parseTemplate } from '@bunraku/language';
import {
  DiagnosticError,
  errorDiagnostic,
  messageOf,
  problem,
  warningDiagnostic,
  type Diagnostic,
  type Source,
} from '@bunraku/values';
import { DATA_READERS } from '../hiera/backends/data-file.ts';
import { readConfig } from '../hiera/config.ts';
import { rootlessLayout } from '../loader/environment-layout.ts';
import { environmentLayout } from '../loader/locate-environment.ts';
import { FORMAT_VERSION } from '../loader/parse-cache.ts';
import type { CompilerSettings } from '../settings.ts';
import { ErbChecker } from './erb-checker.ts';
import { findFiles, kindByName, type FoundFile } from './find-files.ts';

export interface Validation {
  /** How many files of each kind were read. */
  readonly checked: { readonly manifests: number; readonly templates: number; readonly data: number };
  readonly diagnostics: readonly Diagnostic[];
}

/** Digests of manifests and EPP in which nothing was found. */
type Passed = Set<string>;

/** The loader reads only these folders of a module, so only there does a file's place matter. */
const LOADED_FILE = /^[^/.][^/]*\/(?:manifests|functions|types)\//;

const byPlace = ({ place: a }: Diagnostic, { place: b }: Diagnostic): number =>
  (a?.line ?? 0) - (b?.line ?? 0) || (a?.column ?? 0) - (b?.column ?? 0);

function caught(file: string, check: () => readonly Diagnostic[]): readonly Diagnostic[] {
  try {
    return check();
  } catch (error) {
    if (error instanceof DiagnosticError) return [error.locate({ file }).diagnostic];
    throw error;
  }
}

/** `inputs` are all that `check` depends on. */
function unlessPassed(
  passed: Passed | undefined,
  inputs: readonly string[],
  check: () => readonly Diagnostic[],
): readonly Diagnostic[] {
  if (!passed) return check();
  const digest = hash('sha256', [FORMAT_VERSION, ...inputs].join('\0'), 'base64url');
  const diagnostics = passed.has(digest) ? [] : check();
  if (diagnostics.length === 0) passed.add(digest);
  return diagnostics;
}

function checkManifest(
  source: Source,
  file: string,
  modulepath: readonly string[],
  passed?: Passed,
): readonly Diagnostic[] {
  const inModules = modulepath.map((folder) => path.relative(folder, file)).find((rest) => LOADED_FILE.test(rest));
  return unlessPassed(passed, ['manifest', inModules ?? '', source.text], () => {
    const { tree, diagnostics } = parseManifest(source);
    return inModules !== undefined ? [...diagnostics, ...checkModuleFile(tree, source, inModules)] : diagnostics;
  });
}

const checkTemplate = (source: Source, passed?: Passed): readonly Diagnostic[] =>
  unlessPassed(passed, ['template', source.text], () => parseTemplate(source).diagnostics);

function checkData(host: Host, file: string): readonly Diagnostic[] {
  const content = DATA_READERS.get(file.endsWith('.json') ? 'json_data' : 'yaml_data')!(file, host);
  if (content.isMisshapen) {
    return [warningDiagnostic('bad-hiera-data', 'The file holds no hash, so Hiera ignores it', { at: { file } })];
  }
  const keys = [...content.data.keys()].filter((key) => typeof key === 'string');
  return keys.flatMap((key) => caught(file, () => (content.entry(key), [])));
}

function checkFile(
  host: Host,
  erb: ErbChecker,
  { path: file, kind }: FoundFile,
  modulepath: readonly string[],
  passed: Passed | undefined,
): readonly Diagnostic[] {
  switch (kind) {
    case 'manifest':
      return checkManifest(host.readSource(file), file, modulepath, passed);
    case 'template':
      return checkTemplate(host.readSource(file), passed);
    case 'erb':
      return erb.check(host.readSource(file));
    case 'data':
      return checkData(host, file);
    case 'hiera-config':
      readConfig(file, host);
      return [];
    case 'plan':
      return [warningDiagnostic('unsupported-plan', 'Not checked: plans belong to Bolt', { at: { file } })];
  }
}

function filesAt(host: Host, given: string, diagnostics: Diagnostic[]): FoundFile[] {
  const unreadable = (file: string, error: unknown): void => {
    diagnostics.push(errorDiagnostic('unreadable-file', messageOf(error), { at: { file } }));
  };
  try {
    const state = host.stat(given);
    if (!state) throw problem('unreadable-file', 'Cannot read it: there is no such file or folder');
    if (state.kind === 'directory') return findFiles(host, given, unreadable);
  } catch (error) {
    unreadable(given, error);
    return [];
  }
  const kind = kindByName(given);
  if (kind) return [{ path: given, kind }];
  const message = 'Only .pp, .epp, .erb, .yaml, .yml, .eyaml and .json files can be checked';
  diagnostics.push(errorDiagnostic('unknown-file-kind', message, { at: { file: given } }));
  return [];
}

/** Checks files and folders without evaluating anything. One fault does not hide the next. */
export function validatePaths(
  paths: readonly string[],
  environment: string,
  settings: CompilerSettings,
  host: Host,
  passed?: Passed,
): Validation {
  const { modulepath } = environmentLayout(environment, settings, host) ?? rootlessLayout(environment, settings);
  const diagnostics: Diagnostic[] = [];
  const found = paths.flatMap((given) => filesAt(host, given, diagnostics));
  const files = [...new Map(found.map((file) => [path.resolve(file.path), file])).values()];
  const erb = new ErbChecker();
  try {
    for (const file of files)
      diagnostics.push(...caught(file.path, () => checkFile(host, erb, file, modulepath, passed)).toSorted(byPlace));
  } finally {
    erb.close();
  }

  const count = (...kinds: string[]): number => files.filter(({ kind }) => kinds.includes(kind)).length;
  return {
    checked: {
      manifests: count('manifest'),
      templates: count('template', 'erb') - erb.unchecked,
      data: count('data', 'hiera-config'),
    },
    diagnostics: applyStrictness(diagnostics, settings.strict),
  };
}
