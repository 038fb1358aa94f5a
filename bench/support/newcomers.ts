/** Nodes that the server has never seen. Enrolling thousands would cost more than their catalogs. */
import { createPrivateKey, randomBytes, randomInt, X509Certificate } from 'node:crypto';
import { childrenOf, readDer, Tag, toPem, writeDer } from '../../packages/pki/src/der.ts';
import { sequence, signed } from '../../packages/pki/src/signing.ts';
import { Agents, contextOf, enrol, type Identity, type Reply } from './client.ts';
import type { RunningServer } from './servers.ts';
import type { Site } from './site.ts';

const COMMON_NAME = Buffer.from('0603550403', 'hex');
const SET = 0x31;
const [SERIAL_FIELD, SUBJECT_FIELD] = [1, 5];

/** Gives a function that makes out a copy of the certificate `model` to another name. */
export function certifierLike(model: string, signingKey: string): (name: string) => string {
  const key = createPrivateKey(signingKey);
  const fields = childrenOf(childrenOf(readDer(new X509Certificate(model).raw)[0])[0]).map(({ bytes }) => bytes);
  return (name) => {
    const serial = writeDer(Tag.integer, [Uint8Array.of(1), randomBytes(8)]);
    const subject = sequence(writeDer(SET, [sequence(COMMON_NAME, writeDer(Tag.utf8String, [Buffer.from(name)]))]));
    const body = sequence(...fields.with(SERIAL_FIELD, serial).with(SUBJECT_FIELD, subject));
    return toPem('CERTIFICATE', signed(body, key));
  };
}

export class Newcomers {
  /** For each kind, the nodes that have a certificate and have not asked yet. */
  private readonly ready: ReadonlyMap<string, string[]>;
  private lastNumber = 1000;

  private constructor(
    readonly agents: Agents,
    kinds: readonly string[],
    private readonly environments: readonly string[],
    private readonly identityOf: (name: string) => Identity,
  ) {
    this.ready = new Map(kinds.map((kind) => [kind, []]));
  }

  static async of(site: Site, server: RunningServer): Promise<Newcomers> {
    const kinds = [...site.kinds.keys()];
    const fixed = kinds.find((kind) => !kind.includes('#'));
    if (fixed) throw new Error(`No node may ask twice, so '${fixed}' needs a # where its number goes`);
    const model = await enrol('model', server.authority);
    const certify = certifierLike(model.cert, server.signingKey());
    return new Newcomers(new Agents(site), kinds, site.environments, (name) => ({ ...model, cert: certify(name) }));
  }

  /** Lets `agents` ask as this node. */
  certify(node: string): string {
    this.agents.identities.set(node, contextOf(this.identityOf(node)));
    return node;
  }

  /** Makes certificates ahead, so that a timed load does not share its cores with the signing. */
  prepare(kind: string, count: number): void {
    const ready = this.ready.get(kind)!;
    while (ready.length < count) ready.push(this.certify(kind.replace('#', String(++this.lastNumber))));
  }

  catalog(kind: string): Promise<Reply> {
    this.prepare(kind, 1);
    const node = this.ready.get(kind)!.shift()!;
    const environment = this.environments[randomInt(this.environments.length)];
    return this.agents.catalog(node, environment).finally(() => this.agents.identities.delete(node));
  }
}
