export * from './catalog.ts';
export * from './exports.ts';
export * from './orders.ts';
export * from './resource-schema.ts';
export * from './report.ts';
export * from './ruby-schema.ts';
export * from './schemas/index.ts';
export * from './write-json.ts';
