// Becomes dist/cli.js. The commands that people wait for start from one script and the bytecode that the build kept
// of it. That takes CommonJS, because Node 20 has no way to cache an ES module's bytecode.
'use strict';
const fs = require('node:fs');

const PRECOMPILED_COMMANDS = ['apply', 'compile'];
const SCRIPT = `${__dirname}/lib/precompiled.cjs`;
// V8 does not tell every pair of builds apart, and it trusts the bytecode that it accepts.
const BYTECODE = `${__dirname}/lib/precompiled-${process.version}-${process.arch}.bytecode`;

// SIGUSR1 makes Node open its debugger to every local user, from before any script runs. Node 20 has no flag against
// that, so the debugger is given a multicast address, on which TCP can never listen.
const NO_DEBUGGER = '--inspect-port=[ff02::1]:0';
/** The build puts these lines first. To JavaScript the second is a string and a comment. */
const PREAMBLE = `#!/bin/sh\n':' //; trap '' USR1; exec node '${NO_DEBUGGER}' "$0" "$@"\n`;

function shutDebuggerOut() {
  process.on('SIGUSR1', () => {});
  if (process.execArgv.some((flag) => flag.startsWith('--inspect'))) return;
  // Started as `node cli.js`. The Node processes that this one starts get the flag; here the signal may have come already.
  process.execArgv.push(NO_DEBUGGER);
  if (!process.features.inspector) return;
  const { close, url } = require('node:inspector');
  const closeIfOpen = () => url() && close();
  closeIfOpen();
  setImmediate(closeIfOpen);
}

function runPrecompiled(cachedData) {
  const { Script } = require('node:vm');
  const script = new Script(fs.readFileSync(SCRIPT, 'utf8'), { filename: SCRIPT, cachedData });
  script.runInThisContext()(require, require('node:url').pathToFileURL(SCRIPT).href);
  return script;
}

function main() {
  shutDebuggerOut();
  const isPrecompiled = PRECOMPILED_COMMANDS.includes(process.argv[2]) && fs.existsSync(BYTECODE);
  if (isPrecompiled) runPrecompiled(fs.readFileSync(BYTECODE));
  else void import('./lib/main.js');
}

if (require.main === module) main();
else module.exports = { BYTECODE, PREAMBLE, PRECOMPILED_COMMANDS, runPrecompiled };
