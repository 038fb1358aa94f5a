/** Told how far long work has come. `what` names the things that are counted, in the plural. */
export type Progress = (what: string, done: number, total: number) => void;

/** Hears of the upgrade of a store, if opening it takes one. */
export interface UpgradeWatcher {
  readonly progress?: Progress | undefined;
  readonly warn?: ((message: string) => void) | undefined;
}
