import type { INVALID, Setting } from '../declare.ts';
import { AGENT } from './agent.ts';
import { CLASSIFIER, COMPILER, STORE } from './compiler.ts';
import { DEPLOY } from './deploy.ts';
import { FACTS } from './facts.ts';
import { GENERAL } from './general.ts';
import { SERVER } from './server.ts';
import { TRANSACTION } from './transaction.ts';

/** The tables by their headings in the manual. */
export const SETTING_AREAS: Readonly<Record<string, Readonly<Record<string, Setting>>>> = {
  General: GENERAL,
  Compiling: COMPILER,
  Classifier: CLASSIFIER,
  Store: STORE,
  Applying: TRANSACTION,
  Facts: FACTS,
  Agent: AGENT,
  Server: SERVER,
  Deploying: DEPLOY,
};

const ALL = {
  ...GENERAL,
  ...COMPILER,
  ...CLASSIFIER,
  ...STORE,
  ...TRANSACTION,
  ...FACTS,
  ...AGENT,
  ...SERVER,
  ...DEPLOY,
};

export type SettingName = keyof typeof ALL;
export type SettingValue<Name extends SettingName> = Exclude<ReturnType<(typeof ALL)[Name]['parse']>, typeof INVALID>;

export const SETTINGS: Readonly<Record<SettingName, Setting>> = ALL;
export const SETTING_NAMES = Object.keys(ALL) as SettingName[];

const BY_ANY_NAME = new Map(
  SETTING_NAMES.flatMap((name) => [name, ...(SETTINGS[name].aliases ?? [])].map((each) => [each, name] as const)),
);

/** The setting that a name or an alias stands for. */
export const findSetting = (name: string): SettingName | undefined => BY_ANY_NAME.get(name);
