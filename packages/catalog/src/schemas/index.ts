import type { ResourceSchema } from '../resource-schema.ts';
import { group, user } from './accounts.ts';
import { anchor, notify, resources, schedule, stage } from './control.ts';
import { exec } from './exec.ts';
import { file, filebucket, tidy } from './file.ts';
import { concatFile, concatFragment, fileLine, iniSetting } from './fragments.ts';
import { cron, host, mailalias, sshAuthorizedKey, sshkey } from './records.ts';
import { packageSchema, service } from './software.ts';
import { augeas, mount, selboolean, selmodule, yumrepo } from './system.ts';

const byName = (...schemas: ResourceSchema[]): ReadonlyMap<string, ResourceSchema> =>
  new Map(schemas.map((schema) => [schema.name, schema]));

/** Puppet's core types, which no module can replace. */
export const builtinSchemas = byName(
  exec,
  file,
  filebucket,
  group,
  notify,
  packageSchema,
  resources,
  schedule,
  service,
  stage,
  tidy,
  user,
);

/** Types that come with bunraku, and that a module may supply too. The module's schema wins. */
export const bundledSchemas = byName(
  anchor,
  augeas,
  concatFile,
  concatFragment,
  cron,
  fileLine,
  host,
  iniSetting,
  mailalias,
  mount,
  selboolean,
  selmodule,
  sshAuthorizedKey,
  sshkey,
  yumrepo,
);

export const nativeSchema = (type: string): ResourceSchema | undefined =>
  builtinSchemas.get(type) ?? bundledSchemas.get(type);
