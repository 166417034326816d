// A loaded mocha suite, which can run any number of times.
'use strict';

const { TestTree } = require('../tree.cjs');

/** @import { Foreign, Loaded, Test } from '../protocol.js' */
/** @import { Trial } from '../trial.cjs' */

const SHAPE = { lists: ['tests', 'suites'], title: 'title', fileOf: (/** @type {Foreign} */ test) => test.file };

/**
 * @param {Foreign} runner
 * @param {TestTree} tree
 * @param {Trial} trial
 */
function report(runner, tree, trial) {
  /** A test lasts until its after-each hooks have run, which no event marks. @type {Test | undefined} */
  let running;
  const end = () => {
    if (running) trial.end(running);
    running = undefined;
  };
  /** @param {Foreign} node */
  const testOf = (node) => tree.testOf(node.retriedTest?.() ?? node);
  /** @param {Foreign} node */
  const begin = (node) => {
    end();
    running = testOf(node);
    if (running) trial.begin(running);
  };
  runner.on('test', begin).on('suite', end).on('suite end', end);
  runner.on('hook', (/** @type {Foreign} */ hook) => /^"\w+ all"/.test(hook.title) && end());
  runner.on('pending', (/** @type {Foreign} */ node) => running && running === testOf(node) && trial.skip(running));
  runner.on('fail', (/** @type {Foreign} */ node, /** @type {unknown} */ error) => {
    trial.fail(error, testOf(node) ?? running);
    if (trial.isDecided) runner.abort();
  });
}

/**
 * @param {Foreign} Mocha
 * @param {Foreign} options
 * @param {string[]} files
 * @returns {Promise<Loaded>}
 */
async function loadSuite(Mocha, options, files) {
  // Mocha asks for whole stacks and then filters them, which would be most of a failure's cost.
  Error.stackTraceLimit = Math.min(Error.stackTraceLimit, 30);
  const mocha = new Mocha({ ...options, reporter: class {}, parallel: false, bail: false, fullTrace: true });
  mocha.files = files;
  mocha.cleanReferencesAfterRun(false);
  await mocha.loadFilesAsync();

  const root = mocha.suite;
  if (root.hasOnly()) root.filterOnly();
  root.hasOnly = () => false;
  const tree = new TestTree(root, SHAPE);
  /** Resetting a test would also forget that it was declared as skipped. @type {Map<Foreign, boolean>} */
  const declaredPending = new Map();
  root.reset = () => {};

  return {
    async run(trial) {
      for (const node of tree.arrange(trial.request)) {
        if (!declaredPending.has(node)) declaredPending.set(node, node.pending);
        const hooks = node.tests ? [node._beforeAll, node._beforeEach, node._afterEach, node._afterAll] : [[node]];
        for (const runnable of hooks.flat()) runnable.reset();
        node.pending = declaredPending.get(node);
      }
      /** @type {Foreign} */
      let runner;
      await new Promise((resolve) => report((runner = mocha.run(resolve)), tree, trial));
      runner.dispose();
    },
  };
}

module.exports = { loadSuite };
