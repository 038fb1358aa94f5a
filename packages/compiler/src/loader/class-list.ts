/** The classes of an environment and their parameters, as Puppet Server lists them for a classifier. */
import type { FileCache, Host } from '@bunraku/host';
import { forEachChild, parseManifest, type ClassDefinition, type Expression, type Parameter } from '@bunraku/language';
import { DiagnosticError, Float, Hash, integer, parseType, summarizeDiagnostic, UnresolvedType } from '@bunraku/values';
import type { Source, Value } from '@bunraku/values';
import type { CompilerSettings } from '../settings.ts';
import { manifestsUnder, requireTree } from './code-files.ts';
import type { EnvironmentLayout } from './environment-layout.ts';
import { Environment } from './environment.ts';

/** A node's own place may be that of its operator or bracket. */
function textOf(node: Expression, { text }: Source): string {
  let [start, end] = [Infinity, 0];
  const widen = (inner: Expression): void => {
    [start, end] = [Math.min(start, inner.offset), Math.max(end, inner.offset + inner.length)];
    forEachChild(inner, widen);
  };
  widen(node);
  return text.slice(start, end);
}

/** Undefined for what JSON cannot say, or must be evaluated. */
function literalOf(node: Expression): Value | undefined {
  switch (node.kind) {
    case 'string':
    case 'word':
    case 'boolean':
      return node.value;
    case 'integer':
      return integer(BigInt(node.digits));
    case 'float':
      return new Float(node.value);
    case 'undef':
      return null;
    case 'array': {
      const items = node.items.map(literalOf);
      return items.includes(undefined) ? undefined : (items as Value[]);
    }
    case 'hash': {
      const entries = node.entries.map(({ key, value }) => [literalOf(key), literalOf(value)]);
      const isLiteral = entries.every(([key, value]) => typeof key === 'string' && value !== undefined);
      return isLiteral ? new Hash(entries as [Value, Value][]) : undefined;
    }
    default:
      return undefined;
  }
}

const COMMENT_OR_QUOTED = /('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\/(?!\*)(?:\\.|[^/\\])*\/)|#.*|\/\*[^]*?\*\//g;

/** Aliases are not looked up, and a type that is not written in literals is null. */
function typeOf(node: Expression, source: Source): Value {
  try {
    const text = textOf(node, source).replaceAll(COMMENT_OR_QUOTED, (_, quoted = '') => quoted);
    return parseType(text, (name) => new UnresolvedType(name)).toString();
  } catch (error) {
    if (error instanceof DiagnosticError) return null;
    throw error;
  }
}

const describeParameter = ({ name, type, default: given }: Parameter, source: Source): Hash =>
  Hash.of({
    default_literal: given && (literalOf(given) ?? undefined),
    default_source: given && textOf(given, source),
    name,
    type: type && typeOf(type, source),
  });

function classesIn(node: Expression): ClassDefinition[] {
  if (node.kind === 'block') return node.statements.flatMap(classesIn);
  return node.kind === 'class' ? [...classesIn(node.body), node] : [];
}

function describeFile(path: string, host: Host): Hash {
  try {
    const source = host.readSource(path);
    const classes = classesIn(requireTree(source, parseManifest(source)).tree.body).map(({ name, parameters }) =>
      Hash.of({ name, params: parameters.map((parameter) => describeParameter(parameter, source)) }),
    );
    return Hash.of({ classes, path });
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    return Hash.of({ error: summarizeDiagnostic(error.diagnostic), path });
  }
}

/** A file that does not parse has its error in place of its classes. `files` keeps what has not changed. */
export function listClasses(layout: EnvironmentLayout, settings: CompilerSettings, files: FileCache): Hash {
  files.beginRound();
  const environment = new Environment(layout, settings, files);
  const places = [
    layout.manifest ?? [],
    ...Array.from(environment.modules.values(), ({ root }) => `${root}/manifests`),
  ];
  const paths = new Set(places.flat().flatMap((place) => manifestsUnder(environment, place)));
  return Hash.of({
    files: [...paths].sort().flatMap((path) => files.read(path, describeFile) ?? []),
    name: layout.name,
  });
}
