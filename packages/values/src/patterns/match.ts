/** The matched text, then each group's. The part of JavaScript's match that callers may rely on. */
export interface Match extends ReadonlyArray<string | undefined> {
  readonly 0: string;
  readonly index: number;
  readonly groups?: Readonly<Record<string, string | undefined>> | undefined;
}
