import type { ProxySettings } from '@bunraku/proxy';
import type { Hash, Log } from '@bunraku/values';
import type { Host } from '../providers/provider.ts';
import type { Resolver } from '../transaction/deferred.ts';
import type { ReportIdentity } from '../transaction/reporter.ts';
import type { TransactionSettings } from '../transaction/settings.ts';
import type { LastRunFiles } from './outcome.ts';

/** The functions that Deferred values call. The agent does not know the language, so the caller supplies them. */
export interface DeferredFunctions {
  readonly resolve: Resolver;
  close(): void;
}

/** What every command that changes this machine is told. */
export interface RunSettings {
  /** `user` is a run that a person starts with a manifest. */
  readonly mode: 'user' | 'agent';
  readonly identity: Omit<ReportIdentity, 'transactionUuid'>;
  readonly lockfile: string;
  readonly vardir: string;
  readonly clientbucketdir: string;
  readonly showDiff: boolean;
  readonly setting: Host['setting'];
  readonly proxy: ProxySettings;
  readonly transaction: TransactionSettings;
  readonly lastRun: LastRunFiles;
  readonly detailedExitCodes: boolean;
  /** Shell commands that go before and after the catalog. */
  readonly hooks: { readonly prerun?: string | undefined; readonly postrun?: string | undefined };
  /** Takes the text of `--summarize`, if that is wanted. */
  readonly showSummary: ((text: string) => void) | undefined;
  /** Called only for a catalog that has Deferred values. */
  readonly openFunctions: (request: { environment: string; facts: Hash; log: Log }) => Promise<DeferredFunctions>;
}
