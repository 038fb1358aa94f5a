/** For the entry of a thread that compiles. */
export { NodeCompiler, type CompileOptions } from './node-compiler.ts';
export { serveJobs } from './pool/serve-jobs.ts';
