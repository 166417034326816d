// Preloaded into `node --test`: notes how it would start each test file, and starts none.
'use strict';

const { ChildProcess } = require('node:child_process');
const { isMainThread } = require('node:worker_threads');

/** @import { Foreign } from '../protocol.js' */
/** @typedef {{ program: string, flags: string[], env: NodeJS.ProcessEnv, file: string }} Start */

/** @param {{ file: string, args: string[], envPairs: string[] }} options */
function describe({ file: program, args, envPairs }) {
  const pairs = envPairs.filter((pair) => !pair.startsWith('NODE_V8_COVERAGE='));
  const env = Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s)));
  const flags = args.slice(1, -1).filter((flag) => !flag.endsWith(__filename));
  return { program, flags, env, file: args[args.length - 1] };
}

if (isMainThread && process.execArgv.includes('--test')) {
  const { notes } = require('../board.cjs');
  /** @type {Start[]} */
  const starts = [];
  /** @type {Foreign} */
  const prototype = ChildProcess.prototype;
  const { spawn } = prototype;
  prototype.spawn = function (/** @type {Foreign} */ options) {
    if (!options.envPairs.includes('NODE_TEST_CONTEXT=child-v8')) return spawn.call(this, options);
    starts.push(describe(options));
    return spawn.call(this, { ...options, file: 'true', args: ['true'] });
  };
  process.on('exit', () => notes.files.write(starts));
}
