import { RichValue } from '../value.ts';

export class Binary extends RichValue {
  readonly bytes: Buffer;

  /** Shares the memory of `bytes`. */
  constructor(bytes: Uint8Array) {
    super();
    this.bytes = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  get typeName(): string {
    return 'Binary';
  }

  get identity(): string {
    return this.bytes.toString('latin1');
  }

  toString(): string {
    return this.bytes.toString('base64');
  }
}
