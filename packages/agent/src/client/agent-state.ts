import fs from 'node:fs';
import path from 'node:path';
import type { Catalog } from '@bunraku/catalog';
import { catalogFromJson } from '@bunraku/catalog/read-json';
import { DiagnosticError, problem, readSource } from '@bunraku/values';
import { dropHolds } from '../journal/holds.ts';
import { replaceFile } from '../system/replace-file.ts';

const ENVIRONMENT_FORMAT = 1;

function save(file: string, content: string | Uint8Array, mode: number): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  replaceFile(file, content, { mode });
}

/** Undefined for a file that is missing or damaged. */
function readRecord(file: string): Readonly<Record<string, unknown>> | undefined {
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8')) as Record<string, unknown>;
  } catch {
    return undefined;
  }
}

/** What the agent keeps between runs, apart from its certificates and the transaction's own records. */
export class AgentState {
  private readonly catalogFile: string;
  private readonly environmentFile: string;
  readonly statedir: string;

  constructor(
    { vardir, statedir }: { readonly vardir: string; readonly statedir: string },
    private readonly certname: string,
    private readonly disabledFile: string,
  ) {
    this.catalogFile = path.join(vardir, 'client_data/catalog', `${certname}.json`);
    this.statedir = statedir;
    this.environmentFile = path.join(statedir, 'last_environment.json');
  }

  /** Takes the bytes as they were received, so Deferred values stay unresolved. They may hold secrets. */
  cacheCatalog(received: Uint8Array): void {
    try {
      save(this.catalogFile, received, 0o600);
    } catch {
      // The old one must not stay, or a later run would fall back to it and undo this one. Its room may be enough.
      fs.rmSync(this.catalogFile, { force: true });
      save(this.catalogFile, received, 0o600);
    }
  }

  /** Undefined if there is none to be read. */
  cachedJson(): Buffer | undefined {
    try {
      return fs.readFileSync(this.catalogFile);
    } catch {
      return undefined;
    }
  }

  cachedCatalog(environment: string): Catalog {
    const refusal = (reason: string): DiagnosticError =>
      problem('bad-cached-catalog', `The cached catalog ${this.catalogFile} ${reason}`);
    if (!fs.existsSync(this.catalogFile)) throw refusal('does not exist');
    let catalog: Catalog;
    try {
      catalog = catalogFromJson(readSource(this.catalogFile));
    } catch (error) {
      throw error instanceof DiagnosticError ? refusal(`is broken: ${error.message}`) : error;
    }
    if (catalog.name !== this.certname) throw refusal(`is for the node '${catalog.name}', not '${this.certname}'`);
    if (catalog.environment !== environment) {
      throw refusal(`is from the environment '${catalog.environment}', not '${environment}'`);
    }
    return catalog;
  }

  /** Removes the cached catalog if it has one of these UUIDs. */
  forgetCatalog(uuids: readonly string[]): void {
    if (uuids.includes(readRecord(this.catalogFile)?.catalog_uuid as string)) fs.rmSync(this.catalogFile);
  }

  /** Where the server last put this node. It is forgotten when the configured environment changes. */
  lastEnvironment(configured: string): string | undefined {
    const record = readRecord(this.environmentFile);
    const current = record?.version === ENVIRONMENT_FORMAT && record.configured === configured;
    return current && typeof record.assigned === 'string' ? record.assigned : undefined;
  }

  rememberEnvironment(configured: string, assigned: string): void {
    if (this.lastEnvironment(configured) === assigned) return;
    save(this.environmentFile, JSON.stringify({ version: ENVIRONMENT_FORMAT, configured, assigned }), 0o644);
  }

  /** Undefined while runs are allowed. The file is Puppet's, so either agent obeys the other's `--disable`. */
  disabledReason(): string | undefined {
    if (!fs.existsSync(this.disabledFile)) return undefined;
    const reason = readRecord(this.disabledFile)?.disabled_message;
    return typeof reason === 'string' ? reason : 'reason not specified';
  }

  disable(reason: string | undefined): void {
    save(this.disabledFile, JSON.stringify({ disabled_message: reason }), 0o644);
  }

  /** Also lifts the holds that rollbacks have placed. */
  enable(): void {
    dropHolds(this.statedir);
    fs.rmSync(this.disabledFile, { force: true });
  }
}
