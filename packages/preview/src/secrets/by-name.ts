import type { CatalogResource } from '@bunraku/catalog';
import { Hash, isArray, type Value } from '@bunraku/values';
import { isSecretName } from './names.ts';
import { allTextsOf } from './parts.ts';
import type { SecretTexts } from './secret-texts.ts';

/** Switches and the paths of key files have such names too, and would hide every text that holds them. */
const NO_SECRET = /^(?:.{0,3}|true|false|none|absent|present|\/[\w.-]+\/[\w./-]+)$/is;

/** Adds the texts that stand under a secret's name, at any depth. */
export function addNamed(secrets: SecretTexts, value: Value): void {
  if (isArray(value)) for (const item of value) addNamed(secrets, item);
  if (!(value instanceof Hash)) return;
  for (const [name, item] of value) {
    if (typeof name !== 'string' || !isSecretName(name)) addNamed(secrets, item);
    else
      for (const text of allTextsOf(item instanceof Hash ? [...item.values()] : item))
        if (!NO_SECRET.test(text)) secrets.add(text);
  }
}

export function addNamedParameters(secrets: SecretTexts, resources: readonly CatalogResource[]): void {
  for (const { parameters } of resources) addNamed(secrets, new Hash([...parameters]));
}
