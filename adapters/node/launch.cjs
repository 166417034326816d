// Starts a runner's own command line inside this process.
'use strict';

const { realpathSync } = require('node:fs');
const { createRequire, runMain } = require('node:module');
const { setFlagsFromString } = require('node:v8');

// V8 would spend a quarter of a worker's time optimising code that runs only briefly. Node 22 has no such flag.
if (parseInt(process.versions.node) <= 20) setFlagsFromString('--interrupt-budget=1500000');

/** The runner's script, which is the worker's first argument. */
const script = realpathSync(process.argv[2]);

/** Loads a package as the runner would. */
const requireAsRunner = createRequire(script);

/** The worker's own flags for Node, which come before the project's. Tests and their children do not see them. */
const ownFlags = process.execArgv.splice(0, process.execArgv.indexOf('--expose-internals') + 1);

function startRunner() {
  process.argv.splice(1, 2, script);
  runMain(script);
}

module.exports = { ownFlags, requireAsRunner, script, startRunner };
