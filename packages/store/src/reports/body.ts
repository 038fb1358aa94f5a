/** A report's JSON as it is stored, and the parts of it that queries show. */
import zlib from 'node:zlib';
import { Hash, isArray, toJson } from '@bunraku/values';
import { exactValue } from '../database/queryable.ts';
import { fieldsOf, itemsOf } from './loose.ts';

/** What most reports say, which halves a short one. Stored reports need it to be read: never change it. */
const DICTIONARY = Buffer.from(
  '{"title":"","file":"/etc/puppetlabs/code/environments/production/modules/manifests/init.pp","line":,"resource":"File[",' +
    '"resource_type":"","provider_used":"posix","containment_path":["Stage[main]","],"evaluation_time":0.00,"failed":false,' +
    '"failed_to_restart":false,"changed":true,"out_of_sync":true,"skipped":false,"change_count":1,"out_of_sync_count":1,' +
    '"events":[{"audited":false,"property":"ensure","previous_value":"","desired_value":"","historical_value":null,' +
    '"name":"_changed","status":"success","redacted":null,{"host":"","time":"","configuration_version":,"transaction_uuid":"",' +
    '"report_format":12,"puppet_version":"","status":"unchanged","transaction_completed":true,"noop":false,' +
    '"noop_pending":false,"environment":"production","logs":[{"level":"info","message":"Using environment \'production\'",' +
    'Retrieving pluginfacts","Loading facts","Caching catalog for Applying configuration version ' +
    '{"level":"notice","message":"Applied catalog in seconds","source":"Puppet","tags":["notice"],"time":"+00:00",' +
    '"file":null,"line":null}],"metrics":{"resources":{"name":"resources","label":"Resources","values":[["total","Total",' +
    '["skipped","Skipped",0],["failed","Failed",0],["failed_to_restart","Failed to restart",0],["restarted","Restarted",0],' +
    '["changed","Changed",0],["out_of_sync","Out of sync",0],["scheduled","Scheduled",0],' +
    '["corrective_change","Corrective change",0]]},"time":{"name":"time","label":"Time","values":[["anchor","Anchor",' +
    '["concat_file","Concat file",["concat_fragment","Concat fragment",["cron","Cron",["exec","Exec",["file","File",' +
    '["filebucket","Filebucket",["group","Group",["package","Package",["schedule","Schedule",["service","Service",' +
    '["user","User",["startup_time","Startup time",["node_retrieval","Node retrieval",["plugin_sync","Plugin sync",' +
    '["fact_generation","Fact generation",["convert_catalog","Convert catalog",["config_retrieval","Config retrieval",' +
    '["transaction_evaluation","Transaction evaluation",["catalog_application","Catalog application",' +
    '"changes":{"name":"changes","label":"Changes","values":[["total","Total",0]]},"events":{"name":"events",' +
    '"label":"Events","values":[["total","Total",0],["failure","Failure",0],["success","Success",0]]}},' +
    '"resource_statuses":{},"corrective_change":false,"catalog_uuid":"","code_id":null,"job_id":null,"server_used":":8140",' +
    '"cached_catalog_status":"not_used"}',
);

export const packBody = (json: string): Buffer => zlib.deflateSync(json, { dictionary: DICTIONARY });

/** It also reads gzip, which is what version 1 of the store left. */
export const unpackBody = (body: Uint8Array): string => zlib.unzipSync(body, { dictionary: DICTIONARY }).toString();

/** The JSON of the logs, as PuppetDB lists them. */
export function logsOf(report: string): string {
  const logs = itemsOf(fieldsOf(JSON.parse(report)).logs).map(fieldsOf);
  return JSON.stringify(
    logs.map(({ file = null, line = null, tags = [], time = null, level = null, source = null, message = null }) => {
      return { file, line, tags, time, level, source, message };
    }),
  );
}

/** The JSON of the metrics, as PuppetDB lists them. */
export function metricsOf(report: string): string {
  const groups = (exactValue(report) as Hash).get('metrics');
  const metrics = [...(groups instanceof Hash ? groups : [])].flatMap(([category, group]) => {
    const values = group instanceof Hash ? group.get('values') : undefined;
    const triples = isArray(values) ? values.filter(isArray) : [];
    return triples.map(([name = null, , value = null]) => Hash.of({ name, value, category }));
  });
  return toJson(metrics);
}
