// Collects test files with vitest's own runner, and runs their tests any number of times.
'use strict';

const { getEventListeners } = require('node:events');
const { TestTree } = require('../tree.cjs');

/** @import { Foreign } from '../protocol.js' */
/** @import { Trial } from '../trial.cjs' */

const { AbortSignal } = globalThis;

const SHAPE = { lists: ['tasks'], title: 'name', fileOf: (/** @type {Foreign} */ test) => test.file.filepath };

/** These only feed reporters. */
const REPORTS = ['onBeforeCollect', 'onCollected', 'onTaskUpdate', 'getImportDurations'];

/** @param {Foreign} task */
const errorOf = ({ result }) => result.errors?.[0] ?? 'failed';

/** One run of a file's tests. */
class Run {
  /** @type {Set<Foreign>} */
  #running = new Set();

  /**
   * @param {Trial} trial
   * @param {TestTree} tree
   */
  constructor(trial, tree) {
    this.trial = trial;
    this.tree = tree;
  }

  /** @param {Foreign} task */
  begin(task) {
    this.dropSkipped();
    const test = this.tree.testOf(task);
    if (!test || (task.mode !== 'run' && task.mode !== 'queued')) return;
    if (task.result?.state === 'fail') return this.trial.fail(errorOf(task));
    // Each run adds a listener to the test's one signal. Those of a DOM's own kind of signal cannot be listed.
    const { signal } = task.context;
    const listeners = signal instanceof AbortSignal ? getEventListeners(signal, 'abort') : [];
    for (const old of listeners) signal.removeEventListener('abort', old);
    this.#running.add(task);
    this.trial.begin(test);
  }

  /** @param {Foreign} task */
  end(task) {
    const test = this.tree.testOf(task);
    if (!test || !this.#running.delete(task)) return;
    this.trial.end(test);
    if (task.result.state === 'fail') this.trial.fail(errorOf(task), test);
  }

  /** Nothing marks the end of a test that skips itself. */
  dropSkipped() {
    for (const task of this.#running) {
      const test = task.mode === 'skip' && this.#running.delete(task) && this.tree.testOf(task);
      if (test) this.trial.skip(test);
    }
  }
}

class Files {
  #runner;
  #startTests;
  /** @type {Run | undefined} */
  #run;

  /**
   * @param {Foreign} runner
   * @param {(files: unknown[], runner: Foreign) => Promise<unknown>} startTests
   */
  constructor(runner, startTests) {
    this.#runner = runner;
    this.#startTests = startTests;
    for (const name of REPORTS) runner[name] = undefined;
    // The instance's own versions of these also call the main process.
    for (const name of ['onCollectStart', 'onAfterRunTask', 'onAfterRunFiles']) delete runner[name];
    const own = Object.getPrototypeOf(runner);
    runner.onBeforeRunTask = (/** @type {Foreign} */ test) => {
      if (this.#run?.trial.isDecided) test.mode = 'skip';
      this.#run?.begin(test);
      return own.onBeforeRunTask.call(runner, test);
    };
    runner.onAfterRunTask = (/** @type {Foreign} */ test) => {
      this.#run?.end(test);
      return own.onAfterRunTask.call(runner, test);
    };
    runner.onBeforeRunSuite = (/** @type {Foreign} */ suite) => {
      this.#run?.dropSkipped();
      if (this.#run?.trial.isDecided) suite.mode = 'skip';
      return own.onBeforeRunSuite.call(runner, suite);
    };
    runner.onAfterRunSuite = (/** @type {Foreign} */ suite) => {
      this.#run?.dropSkipped();
      // A snapshot that no test checked fails the file, which means nothing when some tests were left out.
      const isPartial = this.#run?.trial.request.tests || this.#run?.trial.hasFailed;
      return suite.filepath && isPartial ? undefined : own.onAfterRunSuite.call(runner, suite);
    };
  }

  /**
   * @param {Foreign} specification
   * @returns {Promise<(trial: Trial) => Promise<void>>}
   */
  async collect(specification) {
    /** @type {Foreign} */
    let file;
    this.#runner.onBeforeRunFiles = (/** @type {Foreign[]} */ files) => (file = files.pop());
    await this.#startTests([specification], this.#runner);
    if (file.result?.state === 'fail') throw errorOf(file);

    const tree = new TestTree(file, SHAPE);
    /** @type {Map<Foreign, { mode: string, result: unknown }>} */
    const declared = new Map();
    return async (trial) => {
      const tasks = tree.arrange(trial.request);
      if (trial.request.tests && file.tasks.length === 0) return;
      for (const task of tasks) {
        if (!declared.has(task)) declared.set(task, { mode: task.mode, result: task.result });
        Object.assign(task, declared.get(task));
      }
      this.#run = new Run(trial, tree);
      this.#runner.onBeforeRunFiles = (/** @type {Foreign[]} */ files) => files.push(file);
      await this.#startTests([], this.#runner);
      for (const suite of tasks) if (suite.tasks && suite.result?.errors?.length) trial.fail(errorOf(suite));
    };
  }
}

module.exports = { Files };
