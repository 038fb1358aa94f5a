import { jsonString, toRichJson } from '@bunraku/values';
import type { Catalog, CatalogResource } from './catalog.ts';

const CATALOG_FORMAT = 2;

export function resourceToJson(resource: CatalogResource): string {
  const { type, title, tags, file, line, exported, kind, parameters, sensitiveParameters } = resource;
  let json = `{"type":${jsonString(type)},"title":${jsonString(title)},"tags":${JSON.stringify(tags)}`;
  if (file !== undefined) json += `,"file":${jsonString(file)}`;
  if (line !== undefined) json += `,"line":${line}`;
  json += `,"exported":${exported},"kind":"${kind}"`;
  if (parameters.size > 0) {
    let separator = ',"parameters":{';
    for (const [name, value] of parameters) {
      json += `${separator}${jsonString(name)}:${typeof value === 'string' ? jsonString(value) : toRichJson(value)}`;
      separator = ',';
    }
    json += '}';
  }
  if (sensitiveParameters.length > 0) json += `,"sensitive_parameters":${JSON.stringify(sensitiveParameters)}`;
  return `${json}}`;
}

/** The catalog in Puppet's rich JSON, on one line. */
export function catalogToJson(catalog: Catalog): string {
  const head = JSON.stringify({
    tags: catalog.tags,
    name: catalog.name,
    version: catalog.version,
    code_id: catalog.codeId,
    catalog_uuid: catalog.uuid,
    catalog_format: CATALOG_FORMAT,
    environment: catalog.environment,
  });
  const resources = catalog.resources.map(resourceToJson).join(',');
  const edges = JSON.stringify(catalog.edges);
  return `${head.slice(0, -1)},"resources":[${resources}],"edges":${edges},"classes":${JSON.stringify(catalog.classes)}}`;
}
