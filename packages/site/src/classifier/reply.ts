import { problem, Source, type DiagnosticError } from '@bunraku/values';

export const MAX_REPLY_BYTES = 16 * 2 ** 20;

export const classifierFailure = (origin: string, reason: string, hint?: string): DiagnosticError =>
  problem('classifier-failed', `${origin} ${reason}`, { hint });

export const timedOut = (origin: string, seconds: number): DiagnosticError =>
  problem('classifier-timeout', `${origin} timed out after ${seconds} s`, { hint: 'The setting is enc_timeout.' });

/** The text of a program's output or a reply's body. */
export async function readReply(stream: AsyncIterable<Buffer>, origin: string): Promise<Source> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) throw classifierFailure(origin, `gave more than ${MAX_REPLY_BYTES / 2 ** 20} MiB`);
    chunks.push(chunk);
  }
  try {
    return new Source('(classifier reply)', new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks)));
  } catch {
    throw classifierFailure(origin, 'gave an answer that is not UTF-8 text');
  }
}
