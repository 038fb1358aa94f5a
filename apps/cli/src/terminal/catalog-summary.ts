import { referenceTo, type Catalog, type CatalogResource } from '@bunraku/catalog';
import type { CompileResult } from '@bunraku/compiler';
import { counted, type Paint } from './output.ts';

const isContainer = ({ type, kind }: CatalogResource): boolean =>
  kind === 'class' || kind === 'defined_type' || ['Class', 'Stage', 'Node'].includes(type);

/** Each resource under the class or node that holds it, through any defined resources between. */
function groupByClass({ resources, edges }: Catalog): Map<string, CatalogResource[]> {
  const containers = new Map(edges.map(({ source, target }) => [target, source]));
  const groups = new Map<string, CatalogResource[]>();
  for (const resource of resources.filter((candidate) => !isContainer(candidate))) {
    let owner = referenceTo(resource);
    while (!/^(Class|Node)\[/.test(owner) && containers.has(owner)) owner = containers.get(owner)!;
    if (!groups.has(owner)) groups.set(owner, []);
    groups.get(owner)!.push(resource);
  }
  return groups;
}

/** A catalog for a person to read. It shows no parameter, so no secret. */
export function summarizeCatalog({ catalog, exports, collected }: CompileResult, paint: Paint): string {
  const exporters = new Map(collected.map((entry) => [referenceTo(entry), entry.exporter]));
  const line = (resource: CatalogResource): string => {
    const exporter = exporters.get(referenceTo(resource));
    return `  ${paint('cyan', resource.type)}[${resource.title}]${exporter ? paint('dim', ` from ${exporter}`) : ''}`;
  };
  const section = (heading: string, resources: readonly CatalogResource[]): string =>
    [paint('bold', heading), ...resources.map(line)].join('\n');

  const groups = groupByClass(catalog);
  const totals = [
    counted([...groups.values()].flat().length, 'resource'),
    counted(catalog.classes.length, 'class', 'classes'),
    `${exports.length} exported`,
    `${collected.length} collected`,
  ];
  return [
    `Catalog for ${paint('bold', catalog.name)} in environment ${catalog.environment}`,
    ...Array.from(groups, ([owner, resources]) => section(owner, resources)),
    ...(exports.length > 0 ? [section('Exported to other nodes', exports)] : []),
    totals.join(', '),
  ].join('\n\n');
}
