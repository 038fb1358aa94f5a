/** What a report leaves unsaid, and what it says that may hold a secret: values, commands and differences. */
import { catalogFromJson } from '@bunraku/catalog/read-json';
import { fieldsOf, itemsOf, reportDetail, textOf, type Fields, type LogLine } from '@bunraku/store/light';
import { isArray, problem, Source, stringify } from '@bunraku/values';
import { compileForSecrets } from '../secrets/node-secrets.ts';
import { addNamedParameters } from '../secrets/by-name.ts';
import { isSecretName } from '../secrets/names.ts';
import { REDACTED, type SecretTexts } from '../secrets/secret-texts.ts';
import { Trial, type TrialOptions } from '../trial/trial.ts';
import { KnownCatalog } from './known-catalog.ts';
import { contentDiff } from './content-diff.ts';

export interface OpenedChange {
  readonly resource: string;
  /** Undefined for a refresh, or a failure of the whole resource. */
  readonly property: string | undefined;
  readonly before?: string | undefined;
  readonly after?: string | undefined;
  /** An exec's. It `isCurrent` if it comes from today's code, because the run's own catalog is not the stored one. */
  readonly command?: { readonly text: string; readonly isCurrent: boolean } | undefined;
  /** Unified. With `isWhole` the old content is unknown, and all of the wanted content is given. */
  readonly diff?: { readonly text: string; readonly isWhole: boolean } | undefined;
}

interface Run {
  readonly logs: readonly LogLine[];
  readonly secrets: SecretTexts;
  readonly current: KnownCatalog;
  readonly stored: KnownCatalog | undefined;
  /** The stored catalog, if it is the one that the run applied. */
  readonly own: KnownCatalog | undefined;
}

function commandOf(reference: string, isRefresh: boolean, { own, current }: Run): OpenedChange['command'] {
  const exec = reference.startsWith('Exec[') ? (own ?? current).find(reference) : undefined;
  if (!exec) return undefined;
  const name = isRefresh && exec.parameters.has('refresh') ? 'refresh' : 'command';
  const command = exec.parameters.get(name) ?? exec.title;
  const text = isArray(command) ? command.map(stringify).join(' ') : stringify(command);
  const isSecret = [own, current].some((catalog) => catalog?.isSecret(reference, name));
  return { text: isSecret ? REDACTED : text, isCurrent: !own };
}

function diffOf(reference: string, event: Fields, { logs, secrets, current, stored }: Run): OpenedChange['diff'] {
  const catalogs = stored ? [current, stored] : [current];
  if (catalogs.some((catalog) => catalog.hasSecretContent(reference))) return { text: REDACTED, isWhole: false };
  const source = `/${reference}/content`;
  const logged = logs.find((line) => line.source.endsWith(source) && /^@@ -\d/m.test(line.message))?.message;
  const contents = catalogs.map((catalog) => catalog.find(reference)?.parameters.get('content'));
  const diff = logged
    ? { text: logged.slice(logged.search(/^@@ -\d/m)).trimEnd(), isWhole: false }
    : contentDiff(
        contents.filter((content) => typeof content === 'string'),
        event,
      );
  // The line that a secret replaces holds the secret before it.
  return diff && secrets.showIn(diff.text) ? { ...diff, text: REDACTED } : diff;
}

function open(resource: string, event: Fields, run: Run): OpenedChange {
  const property = textOf(event.property);
  const command = commandOf(resource, property === undefined, run);
  if (command || property === undefined) return { resource, property, command };
  const isCreation = property === 'ensure' && event.previous_value === 'absent' && event.desired_value !== 'directory';
  if (resource.startsWith('File[') && (property === 'content' || isCreation)) {
    return { resource, property, diff: diffOf(resource, event, run) };
  }
  const texts = [event.previous_value, event.desired_value].map(
    (value) => textOf(value) ?? JSON.stringify(value ?? null),
  );
  const isSecret =
    event.redacted === true ||
    isSecretName(property) ||
    run.secrets.showIn(texts) ||
    [run.current, run.stored].some((catalog) => catalog?.isSecret(resource, property));
  const [before, after] = isSecret ? [REDACTED, REDACTED] : texts;
  return { resource, property, before, after };
}

/** Compiles the report's node, since only that tells which plain texts are secrets. Throws if it does not compile. */
export function openReport(options: TrialOptions, id: string): Promise<OpenedChange[]> {
  return Trial.run(options, async (trial) => {
    const { store } = trial.site;
    const found = await store?.reports.get(id);
    if (!store || !found) throw problem('unknown-report', `The store has no report ${id}`);
    const { node } = found.summary;
    const { catalog, secrets } = await compileForSecrets(trial, node);
    const json = await store.nodes.catalog(node);
    const last = json === undefined ? undefined : catalogFromJson(new Source(undefined, json));
    addNamedParameters(secrets, last?.resources ?? []);

    const report = fieldsOf(JSON.parse(found.document));
    const { logs, refreshes } = reportDetail(found.document);
    const stored = last && new KnownCatalog(last, secrets);
    const own = last?.uuid && last.uuid === report.catalog_uuid ? stored : undefined;
    const run = { logs, secrets, current: new KnownCatalog(catalog, secrets), stored, own };
    return [
      ...Object.entries(fieldsOf(report.resource_statuses)).flatMap(([resource, status]) =>
        itemsOf(fieldsOf(status).events).map((event) => open(resource, fieldsOf(event), run)),
      ),
      ...refreshes.map((resource) => open(resource, {}, run)),
    ];
  });
}
