/** The variables that tell the environment's name or folders. `onRead` hears of any use of them. */
import type { Value } from '@bunraku/values';
import { THE_PLACE } from '../loader/environment.ts';
import type { Compilation } from './compilation.ts';

const PLACE_VARIABLE = /(?:^|::)(?:environment|server_facts|modulepath|manifest|config_version|all_local)$/;

/** Takes a name as it is written. */
export const mayTellPlace = (name: string): boolean => PLACE_VARIABLE.test(name);

/** Many classes have an `$environment` of their own, which is told apart by its value. */
export function noteVariable({ environment, topScope, classScopes }: Compilation, name: string, value: Value): void {
  if (!environment.files.onUse || !mayTellPlace(name)) return;
  const leaf = name.split('::').at(-1)!;
  if (value === (leaf === 'server_facts' ? topScope.find(leaf) : classScopes.get('settings')!.find(leaf))) {
    environment.note(THE_PLACE);
  }
}
