/** For the entry of a thread that compiles. */
export { NodeCompiler } from './node-compiler.ts';
export { serveJobs } from './pool/serve-jobs.ts';
