// Node's test harness serves one file in a process. This gives each run a new one, behind the same `node:test`.
'use strict';

const { runMain } = require('node:module');
const { decline } = require('../board.cjs');
const { internal } = require('../internal.cjs');

/** @import { Foreign } from '../protocol.js' */

const HARNESS = 'internal/test_runner/harness';

const isImported = () => Reflect.get(process, 'moduleLoadList').includes('NativeModule test');
if (isImported()) decline('NODE_OPTIONS loads node:test');

const { getOptionValue } = internal('options');
const options = internal('test_runner/utils').parseCommandLine();
const { forceExit } = options;
options.forceExit = false;
options.reporters.length = options.destinations.length = 0;

const { Suite, Test } = internal('test_runner/test');
const builtin = internal('modules/helpers').loadBuiltinModule(HARNESS);
const facade = builtin.exports;
/** @type {Foreign} */
let current;
/** What preloads have declared, for each load to declare again. @type {(() => unknown)[]} */
const early = [];

/** @param {(harness: Foreign) => Function} pick */
function forward(pick) {
  return (/** @type {unknown[]} */ ...parameters) => {
    const call = () => pick(current)(...parameters);
    return current ? call() : Promise.resolve(void early.push(call));
  };
}

for (const [name, own] of Object.entries(facade)) {
  if (typeof own !== 'function') continue;
  facade[name] = forward((harness) => harness[name]);
  for (const variant of Object.keys(own)) facade[name][variant] = forward((harness) => harness[name][variant]);
}

function renew() {
  Object.assign(builtin, { loaded: false, exports: {} });
  current = builtin.compileForInternalLoader();
  builtin.exports = facade;
}

/**
 * Hears of the imports that load an entry point, for which `runMain` returns no promise.
 * @param {(loading: Promise<unknown>) => void} hear
 */
function watchEntries(hear) {
  const { prototype } = internal('modules/esm/loader').getOrInitializeCascadedLoader().constructor;
  const { import: own } = prototype;
  prototype.import = function (/** @type {unknown} */ _, /** @type {string | undefined} */ parent) {
    const loading = own.apply(this, arguments);
    if (parent === undefined || String(parent).endsWith('/')) hear(loading);
    return loading;
  };
}

/** @param {string} path */
function loadMain(path) {
  for (const declare of early) declare();
  runMain(path);
}

module.exports = {
  Suite,
  Test,
  facade,
  forcesExit: Boolean(forceExit),
  /** Until Node 24 the limit is on a whole file. @type {number} */
  fileMillis: parseInt(process.versions.node) < 24 ? getOptionValue('--test-timeout') : 0,
  /** @type {string[]} */
  preloads: [...getOptionValue('--require'), ...getOptionValue('--import')],
  /** Mocks of modules leave hooks in the loader, and a preload's mocks cannot be made again. */
  keepsState: () => isImported() || process.execArgv.includes('--experimental-test-module-mocks'),
  loadMain,
  renew,
  resetMocks: () => void (isImported() && require('node:test').mock.reset()),
  watchEntries,
};
