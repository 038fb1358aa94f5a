import os from 'node:os';
import type { Hash } from '@bunraku/values';

type Texts = Readonly<Record<string, string>>;

/** All that a compile knows of a node. Documents stay text, so that the thread which compiles is the one that parses. */
export interface SiteNode {
  readonly name: string;
  /** The values, or the JSON of `{ name, values }` that an agent sent. Only text can cross threads. */
  readonly facts: Hash | string | undefined;
  /** The classifier's document, as JSON; undefined where the manifests alone classify the node. */
  readonly classification: string | undefined;
  /** Those of its certificate; undefined where no certificate vouches for the name. */
  readonly extensions: Texts | undefined;
  /** The JSON of `$trusted['external']`. */
  readonly external?: string | undefined;
  /** The JSON of a whole `$trusted`, from a client that may speak for any node. */
  readonly claimedTrust?: string | undefined;
  /** None where there is no server. */
  readonly serverFacts: Texts;
}

/** The environment that the classifier puts a node in, which wins over the one that is asked for. */
export function assignedEnvironment(classification: string | undefined): string | undefined {
  return (classification && (JSON.parse(classification) as { environment?: string }).environment) || undefined;
}

/** Those of a server on this machine. */
export function serverFactsOf(servername: string): Texts {
  const addresses = Object.values(os.networkInterfaces()).flatMap((list) => list ?? []);
  const address = (family: string): string | undefined =>
    addresses.find((entry) => entry.family === family && !entry.internal && !entry.scopeid)?.address;
  const [serverip, serverip6] = [address('IPv4'), address('IPv6')];
  return { servername, ...(serverip && { serverip }), ...(serverip6 && { serverip6 }) };
}
