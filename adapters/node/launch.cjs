// Starts a runner's own command line inside this process.
'use strict';

const { realpathSync } = require('node:fs');
const { createRequire, runMain } = require('node:module');

/** The runner's script, which is the worker's first argument. */
const script = realpathSync(process.argv[2]);

/** Loads a package as the runner would. */
const requireAsRunner = createRequire(script);

/** Keeps the worker's own flag from the processes that tests start. */
function hideInternals() {
  process.execArgv = process.execArgv.filter((flag) => flag !== '--expose-internals');
}

function startRunner() {
  hideInternals();
  process.argv.splice(1, 2, script);
  runMain(script);
}

module.exports = { hideInternals, requireAsRunner, script, startRunner };
