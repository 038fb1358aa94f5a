// Runs one precompiled command for scripts/rehearsals.js, and adds the functions that it called to the bytecode.
'use strict';
const childProcess = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { bytecodeOf, loaded, runPrecompiled } = require('../dist/cli.js');

// A build must not run this machine's external facts, or any program but git, for `deploy`. So it finds none, and can start none.
const { accessSync } = fs;
fs.accessSync = (file, mode) => accessSync(mode === fs.constants.X_OK ? '' : file, mode);
for (const name of ['spawn', 'spawnSync', 'execFile', 'execFileSync']) {
  const start = childProcess[name];
  childProcess[name] = (program, ...rest) => {
    if (program === 'git' && process.argv[2] === 'deploy') return start(program, ...rest);
    throw new Error('A rehearsal starts no program');
  };
}

runPrecompiled(process.argv[2]);
process.on('exit', () => {
  for (const [name, { script }] of loaded) {
    fs.mkdirSync(path.dirname(bytecodeOf(name)), { recursive: true });
    fs.writeFileSync(bytecodeOf(name), script.createCachedData());
  }
});
