// Becomes dist/cli.js. The commands that people wait for start from one script and the bytecode that the build kept
// of it. That takes CommonJS, because Node 20 has no way to cache an ES module's bytecode.
'use strict';
const fs = require('node:fs');

const PRECOMPILED_COMMANDS = ['agent', 'apply', 'compile', 'deploy', 'facts', 'server', 'test'];
/** Large, and not needed by every run, so each is a script of its own. */
const LIBRARIES = ['@peculiar/x509', 'ajv', 'chevrotain', 'js-yaml', 'kysely', 'oniguruma-to-es', 'pg'];
const SCRIPTS = `${__dirname}/lib/precompiled`;
// V8 does not tell every pair of builds apart, and it trusts the bytecode that it accepts.
const BYTECODE = `${SCRIPTS}/${process.version}-${process.arch}`;

/** These have little in common with the others, which share one script. */
const COMMANDS_APART = ['deploy', 'server'];
const hasOwnScript = (name) => COMMANDS_APART.includes(name) || LIBRARIES.includes(name);
const scriptOf = (name) => `${SCRIPTS}/${hasOwnScript(name) ? name.replace('/', '+') : 'commands'}.cjs`;
const bytecodeOf = (name) => `${BYTECODE}/${name.replace('/', '+')}.bytecode`;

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

/**
 * V8 is tuned for programs that run long. A run on a node mostly ends before the optimizing compiler and a large young
 * generation have repaid their third of its memory. These hold the usual value and ours, by V8's version.
 * Add no flag that the optimizer's own thread reads, such as a limit on inlining: V8 aborts if one changes under it.
 */
const LATE_OPTIMIZING = { 11: { 'ticks-before-optimization': [3, 100], 'max-bytecode-size-for-early-opt': [81, 0] } };
LATE_OPTIMIZING[12] = {
  'invocation-count-for-maglev': [400, 20_000],
  'invocation-count-for-turbofan': [3000, 150_000],
};
// `--print-flag-values` gives the usual value, which here is not the default that `--v8-options` lists.
LATE_OPTIMIZING[13] = { ...LATE_OPTIMIZING[12], 'invocation-count-for-turbofan': [10_000, 150_000] };
const FRUGAL_COMMANDS = ['agent', 'apply', 'compile'];
let isFrugal = false;

function setFrugal(wanted) {
  const optimizing = LATE_OPTIMIZING[Number.parseInt(process.versions.v8)];
  if (wanted === isFrugal || !optimizing) return;
  isFrugal = wanted;
  const flags = Object.entries({ ...optimizing, 'semi-space-growth-factor': [2, 1] });
  require('node:v8').setFlagsFromString(flags.map(([name, values]) => `--${name}=${values[Number(wanted)]}`).join(' '));
}

/** V8 refuses bytecode that was made under other flags, Node's own included. */
function withUsualFlags(work) {
  const before = isFrugal;
  setFrugal(false);
  try {
    return work();
  } finally {
    setFrugal(before);
  }
}

/** By the name of the command or library. */
const loaded = new Map();

/** A command has only the bytecode that it uses. */
function runPrecompiled(name) {
  if (loaded.has(name)) return loaded.get(name).module.exports;
  const { Script } = require('node:vm');
  const filename = scriptOf(name);
  // A rehearsal cannot run specs, whose work is mostly that of `compile`.
  const bytecode = bytecodeOf(name === 'test' ? 'compile' : name);
  const cachedData = fs.existsSync(bytecode) ? fs.readFileSync(bytecode) : undefined;
  const script = new Script(fs.readFileSync(filename, 'latin1'), { filename, cachedData });
  const module = { exports: {} };
  loaded.set(name, { script, module });
  const load = (wanted) =>
    withUsualFlags(() => (LIBRARIES.includes(wanted) ? runPrecompiled(wanted) : require(wanted)));
  script.runInThisContext()(load, module, require('node:url').pathToFileURL(`${__dirname}/lib/main.js`).href);
  return module.exports;
}

function main() {
  shutDebuggerOut();
  const [, , command] = process.argv;
  if (!PRECOMPILED_COMMANDS.includes(command) || !fs.existsSync(BYTECODE)) return void import('./lib/main.js');
  runPrecompiled(command);
  if (!FRUGAL_COMMANDS.includes(command)) return;
  setFrugal(true);
  require('node:diagnostics_channel').subscribe('bunraku:long-work', () => setFrugal(false));
}

if (require.main === module) main();
else
  module.exports = {
    bytecodeOf,
    COMMANDS_APART,
    LIBRARIES,
    loaded,
    PREAMBLE,
    PRECOMPILED_COMMANDS,
    runPrecompiled,
    scriptOf,
  };
