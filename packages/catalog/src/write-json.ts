import type { Catalog, CatalogResource } from './catalog.ts';
import { JsonBytes } from './json-bytes.ts';

export const CATALOG_FORMAT = 2;
const USUAL_BYTES_PER_RESOURCE = 1024;

function writeResource(out: JsonBytes, resource: CatalogResource): void {
  const { type, title, tags, file, line, exported, kind, parameters, sensitiveParameters } = resource;
  out.syntax('{"type":');
  out.string(type);
  out.syntax(',"title":');
  out.string(title);
  out.syntax(',"tags":');
  out.value(tags);
  if (file !== undefined) {
    out.syntax(',"file":');
    out.string(file);
  }
  if (line !== undefined) {
    out.syntax(',"line":');
    out.value(line);
  }
  out.syntax(exported ? ',"exported":true,"kind":' : ',"exported":false,"kind":');
  out.string(kind);
  let separator = ',"parameters":{';
  parameters.forEach((value, name) => {
    out.syntax(separator);
    out.string(name);
    out.syntax(':');
    out.value(value);
    separator = ',';
  });
  if (parameters.size > 0) out.syntax('}');
  if (sensitiveParameters.length > 0) {
    out.syntax(',"sensitive_parameters":');
    out.value(sensitiveParameters);
  }
  out.syntax('}');
}

/** One resource, as it stands in a catalog's JSON. */
export function resourceToJson(resource: CatalogResource): string {
  const out = new JsonBytes(USUAL_BYTES_PER_RESOURCE);
  writeResource(out, resource);
  return out.bytes.toString();
}

/** The catalog in Puppet's rich JSON, on one line, as UTF-8. `bounds` is given where each resource starts and ends. */
export function catalogToBytes(catalog: Catalog, bounds?: number[]): Buffer {
  const out = new JsonBytes(catalog.resources.length * USUAL_BYTES_PER_RESOURCE);
  const head = JSON.stringify({
    tags: catalog.tags,
    name: catalog.name,
    version: catalog.version,
    code_id: catalog.codeId,
    catalog_uuid: catalog.uuid,
    catalog_format: CATALOG_FORMAT,
    environment: catalog.environment,
  });
  out.json(head.slice(0, -1));
  out.syntax(',"resources":[');
  for (const [index, resource] of catalog.resources.entries()) {
    if (index > 0) out.syntax(',');
    const start = out.size;
    writeResource(out, resource);
    bounds?.push(start, out.size);
  }
  out.syntax('],"edges":[');
  for (const [index, { source, target }] of catalog.edges.entries()) {
    out.syntax(index > 0 ? ',{"source":' : '{"source":');
    out.string(source);
    out.syntax(',"target":');
    out.string(target);
    out.syntax('}');
  }
  out.syntax('],"classes":');
  out.value(catalog.classes);
  out.syntax('}');
  return out.bytes;
}

export const catalogToJson = (catalog: Catalog): string => catalogToBytes(catalog).toString();
