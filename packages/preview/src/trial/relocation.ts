import { mapTexts } from '@bunraku/site';

/** A temporary folder, and the real one that it stands in for. */
export interface Relocation {
  readonly copy: string;
  readonly original: string;
}

/** As if the originals had been used. Places in the code stay, since the copy's files are the ones that they are in. */
export function withOriginalPaths<Data>(data: Data, relocations: readonly Relocation[]): Data {
  return mapTexts(data, (text, field) =>
    field === 'file'
      ? text
      : relocations.reduce((each, { copy, original }) => each.replaceAll(copy, () => original), text),
  );
}

/** Undefined for a path that is not in the original. */
export function pathInCopy(file: string, { copy, original }: Relocation): string | undefined {
  return `${file}/`.startsWith(`${original}/`) ? copy + file.slice(original.length) : undefined;
}
