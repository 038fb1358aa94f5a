import { createHash } from 'node:crypto';

type Facts = Readonly<Record<string, unknown>>;

/** The facts of `model`, with the node's own name and addresses wherever the model's stand. */
export function factsOf(node: string, model: Facts): Facts {
  const { fqdn, hostname, domain, ip, ip6, mac } = (model.networking ?? {}) as Record<string, string | undefined>;
  const bytes = createHash('sha256').update(node).digest().subarray(0, 4);
  const hex = bytes.toString('hex');
  const own = new Map<unknown, string>([
    [fqdn, node.includes('.') || !domain ? node : `${node}.${domain}`],
    [hostname, node.split('.')[0]!],
    [ip, `10.${bytes.subarray(1).join('.')}`],
    [ip6, `2001:db8::${hex.slice(0, 4)}:${hex.slice(4)}`],
    [mac, `02:00${hex.replaceAll(/../g, ':$&')}`],
  ]);
  const facts = JSON.parse(JSON.stringify(model), (_key, value: unknown) => own.get(value) ?? value) as Facts;
  return { ...facts, clientcert: node };
}
