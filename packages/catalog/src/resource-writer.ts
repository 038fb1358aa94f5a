import type { CatalogResource } from './catalog.ts';
import type { JsonBytes } from './json-bytes.ts';

/** Two quotes, and a comma or the closing bracket. */
const BYTES_AROUND_TAG = 3;

/** Where the parts of a resource's JSON are. */
interface Written {
  readonly resource: CatalogResource;
  /** The first tag, what follows the tags, and the parameters. */
  readonly tagsAt: number;
  readonly placeAt: number;
  readonly parametersAt: number;
}

function plainBytes(tags: readonly string[], from: number, to: number): number {
  let bytes = 0;
  for (let index = from; index < to; index++) bytes += tags[index]!.length + BYTES_AROUND_TAG;
  return bytes;
}

const hasSamePlace = (left: CatalogResource, right: CatalogResource): boolean =>
  left.line === right.line && left.file === right.file && left.exported === right.exported && left.kind === right.kind;

/** Tags and places are two fifths of a catalog, and mostly those of the last resource of the type, whose bytes are copied. */
export class ResourceWriter {
  private readonly lastOfType = new Map<string, Written>();

  constructor(private readonly out: JsonBytes) {}

  write(resource: CatalogResource): void {
    const { out } = this;
    const last = this.lastOfType.get(resource.type);
    out.syntax('{"type":');
    out.string(resource.type);
    out.syntax(',"title":');
    out.string(resource.title);
    out.syntax(',"tags":[');
    const tagsAt = out.size;
    this.tags(resource.tags, last);
    const placeAt = out.size;
    if (last && hasSamePlace(resource, last.resource)) out.repeat(last.placeAt, last.parametersAt);
    else this.place(resource);
    this.lastOfType.set(resource.type, { resource, tagsAt, placeAt, parametersAt: out.size });
    this.parameters(resource);
  }

  private tags(tags: readonly string[], last: Written | undefined): void {
    const { out } = this;
    const earlier = last?.resource.tags ?? [];
    // How many are the same at each end. Their lengths tell where they are only if none needed more bytes.
    let leading = 0;
    let trailing = 0;
    if (last && plainBytes(earlier, 0, earlier.length) === last.placeAt - last.tagsAt) {
      const most = Math.min(tags.length, earlier.length);
      while (trailing < most && tags[tags.length - 1 - trailing] === earlier[earlier.length - 1 - trailing]) trailing++;
      // The last of either list has a bracket after it.
      while (leading < most - Math.max(trailing, 1) && tags[leading] === earlier[leading]) leading++;
    }
    if (leading > 0) out.repeat(last!.tagsAt, last!.tagsAt + plainBytes(tags, 0, leading));
    for (let index = leading; index < tags.length - trailing; index++) {
      out.string(tags[index]!);
      if (index < tags.length - 1) out.syntax(',');
    }
    if (trailing === 0) out.syntax(']');
    else out.repeat(last!.placeAt - plainBytes(tags, tags.length - trailing, tags.length), last!.placeAt);
  }

  private place({ file, line, exported, kind }: CatalogResource): void {
    const { out } = this;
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
  }

  private parameters({ parameters, sensitiveParameters }: CatalogResource): void {
    const { out } = this;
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
}
