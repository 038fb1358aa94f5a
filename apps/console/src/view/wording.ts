import type { Change } from '@bunraku/store/light';

/** An agent words these two as a comparison of values that tell nothing. */
export function wording({
  resource,
  status,
  property,
  message,
}: Pick<Change, 'resource' | 'status' | 'property' | 'message'>): string {
  if (status !== 'noop') return message;
  if (resource.startsWith('Exec[') && property === 'returns') return 'The command would run.';
  return resource.startsWith('File[') && property === 'content' ? 'The content would be replaced.' : message;
}
