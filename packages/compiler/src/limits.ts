/** Set far above real use: they turn runaway code into a refusal that names the cause. */
export const LIMITS = {
  /** Functions, lambdas, templates and included classes, one inside another. */
  callDepth: 400,
  /** Defined types that declare defined types. */
  generations: 1000,
  resources: 500_000,
  /** Lookups that interpolation starts on behalf of one other. */
  innerLookups: 500_000,
  /** Node aborts the process when the heap is full, so a compile gives up before that. */
  heapShare: 0.8,
} as const;
