export * from './diagnostics/diagnostic.ts';
export * from './diagnostics/log.ts';
export * from './diagnostics/read-source.ts';
export * from './diagnostics/render.ts';
export * from './diagnostics/source.ts';
export * from './diagnostics/suggest.ts';
export * from './hash.ts';
export * from './value.ts';
