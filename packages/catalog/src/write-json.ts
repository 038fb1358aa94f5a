import type { Catalog, CatalogResource } from './catalog.ts';
import { JsonBytes } from './json-bytes.ts';
import { ResourceWriter } from './resource-writer.ts';

export const CATALOG_FORMAT = 2;
const USUAL_BYTES_PER_RESOURCE = 1024;

/** One resource, as it stands in a catalog's JSON. */
export function resourceToJson(resource: CatalogResource): string {
  const out = new JsonBytes(USUAL_BYTES_PER_RESOURCE);
  new ResourceWriter(out).write(resource);
  return out.bytes.toString();
}

function writeEdges(out: JsonBytes, edges: Catalog['edges']): void {
  let [start, end] = [0, 0];
  edges.forEach(({ source, target }, index) => {
    if (index > 0) out.syntax(',');
    if (index > 0 && source === edges[index - 1]!.source) {
      out.repeat(start, end);
    } else {
      start = out.size;
      out.syntax('{"source":');
      out.string(source);
      out.syntax(',"target":');
      end = out.size;
    }
    out.string(target);
    out.syntax('}');
  });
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
  const writer = new ResourceWriter(out);
  catalog.resources.forEach((resource, index) => {
    if (index > 0) out.syntax(',');
    const start = out.size;
    writer.write(resource);
    bounds?.push(start, out.size);
  });
  out.syntax('],"edges":[');
  writeEdges(out, catalog.edges);
  out.syntax('],"classes":');
  out.value(catalog.classes);
  out.syntax('}');
  return out.bytes;
}

export const catalogToJson = (catalog: Catalog): string => catalogToBytes(catalog).toString();
