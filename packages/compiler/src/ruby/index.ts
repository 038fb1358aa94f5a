export { findRubyDataType } from './data-types.ts';
export { erbFunctions } from './erb.ts';
export { compileUntilThawed } from './frozen-values.ts';
export { findRubyFunction } from './functions.ts';
export { rubyHostOf, shareRubyHost } from './host.ts';
export { findRubySchema } from './schemas.ts';
