export { withPuppetfileModules, type Supplied, type WorkingContext } from './supply.ts';
