#!/usr/bin/env node
// Starts the binary of this platform's package.
'use strict';

const { spawn } = require('node:child_process');
const { constants } = require('node:os');

/** @returns {string} */
function findBinary() {
  const name = `polymut-${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${name}/polymut`);
  } catch {
    console.error(`error: the package ${name} is not installed`);
    console.error('Install polymut with its optional dependencies, or build it with `cargo install`.');
    return process.exit(2);
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: 'inherit' });
// polymut saves its verdicts when it is interrupted, so this process waits for it.
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
  process.on(signal, () => child.kill(signal));
}
child.on('exit', (status, signal) => process.exit(signal ? 128 + constants.signals[signal] : status));
