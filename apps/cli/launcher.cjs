#!/usr/bin/env node
// Becomes dist/cli.js. The commands that people wait for start from one script and the bytecode that the build kept
// of it. That takes CommonJS, because Node 20 has no way to cache an ES module's bytecode.
'use strict';
const fs = require('node:fs');

const PRECOMPILED_COMMANDS = ['apply', 'compile'];
const SCRIPT = `${__dirname}/lib/precompiled.cjs`;
// V8 does not tell every pair of builds apart, and it trusts the bytecode that it accepts.
const BYTECODE = `${__dirname}/lib/precompiled-${process.version}-${process.arch}.bytecode`;

function runPrecompiled(cachedData) {
  const { Script } = require('node:vm');
  const script = new Script(fs.readFileSync(SCRIPT, 'utf8'), { filename: SCRIPT, cachedData });
  script.runInThisContext()(require, require('node:url').pathToFileURL(SCRIPT).href);
  return script;
}

if (require.main !== module) module.exports = { BYTECODE, PRECOMPILED_COMMANDS, runPrecompiled };
else if (PRECOMPILED_COMMANDS.includes(process.argv[2]) && fs.existsSync(BYTECODE)) {
  runPrecompiled(fs.readFileSync(BYTECODE));
} else void import('./lib/main.js');
