// Follows the tests under one root: passes over those that are not wanted, and tells the trial of the rest.
'use strict';

const { isRoot, isSuite, ranksOf } = require('./declarations.cjs');
const { Suite, Test } = require('./harness.cjs');

/** @import { Foreign, Test as Named } from '../protocol.js' */
/** @import { Trial } from '../trial.cjs' */
/** @import { Declarations } from './declarations.cjs' */

/** @type {WeakMap<Foreign, Tests>} */
const byRoot = new WeakMap();
/** Those that get the next root. @type {Tests | undefined} */
let newest;

/** @type {(test: Foreign) => string} */
const nameOf = (test) => (isRoot(test.parent) ? test.name : `${nameOf(test.parent)} ${test.name}`);

class Tests {
  /** @type {Foreign} */
  root;
  /** Whether the file went on declaring after a test had started, so that its own code runs between its tests. */
  isInterleaved = false;
  hasStarted = false;
  /** @type {Map<Foreign, Named>} */
  #begun = new Map();
  #wanted;

  /**
   * @param {Trial} trial
   * @param {string} file
   * @param {Declarations} declared
   * @param {string[] | null} keys
   * @param {{ onRoot(): void, onRootRun(running: Promise<unknown>): void }} observer
   */
  constructor(trial, file, declared, keys, observer) {
    this.trial = trial;
    this.file = file;
    this.declared = declared;
    this.observer = observer;
    this.#wanted = keys && ranksOf(keys);
    newest = this;
  }

  /** @param {Foreign} test */
  start(test) {
    const key = this.declared.keyOf(test);
    this.hasStarted = true;
    if (this.trial.isDecided || (key && this.#wanted && !this.#wanted.has(key))) {
      if (isSuite(test)) [test.subtests, test.hooks.before, test.hooks.after] = [[], [], []];
      else Object.assign(test, { fn() {}, skipped: true, expectedAssertions: undefined, expectFailure: false });
      return;
    }
    if (key && !isSuite(test) && !test.skipped) {
      const named = { key, name: nameOf(test), file: this.file };
      this.#begun.set(test, named);
      this.trial.begin(named);
    }
    // The failure of a test that is still to do leaves the exit status alone.
    if (this.trial.request.ignore.includes(this.#ownerOf(test)?.key ?? '')) test.isTodo = true;
  }

  /** @param {Foreign} test */
  end(test) {
    const named = this.#begun.get(test);
    if (named && test.skipped) this.trial.skip(named);
    else if (named) this.trial.end(named);
  }

  /**
   * Versions differ on a failure of anything else, so that is left to the exit status.
   * @param {Foreign} test
   */
  judge(test) {
    if (test.passed || test.isTodo || test.skipped || isSuite(test)) return;
    const error = test.parent.error?.failureType === 'hookFailed' ? test.parent.error : test.error;
    this.trial.fail(error?.cause ?? error, this.#ownerOf(test));
  }

  /**
   * The file's `before` hooks belong to no test, though the first one waits for them.
   * @param {Promise<unknown>} hooks
   */
  standAside(hooks) {
    const waiting = [...this.#begun].filter(([test]) => test.endTime === null).map(([, named]) => named);
    const resume = () => waiting.forEach((named) => this.trial.begin(named));
    waiting.forEach((named) => this.trial.end(named));
    hooks.then(resume, resume);
  }

  /** @type {(test: Foreign) => Named | undefined} */
  #ownerOf = (test) => this.#begun.get(test) ?? (test.parent ? this.#ownerOf(test.parent) : undefined);
}

/**
 * The tests that a declaration under `parent` adds to.
 * @param {Foreign} parent
 */
function declaring(parent) {
  if (isRoot(parent) && !byRoot.has(parent) && newest && !newest.root) {
    byRoot.set((newest.root = parent), newest);
    newest.observer.onRoot();
  }
  const tests = byRoot.get(parent.root);
  if (tests && isRoot(parent)) tests.isInterleaved ||= tests.hasStarted;
  return tests;
}

const { addReadySubtest, createHook, createSubtest, report, run, runHook } = Test.prototype;

/** @type {Record<string, (this: Foreign, ...parameters: Foreign[]) => unknown>} */
const followed = {
  createSubtest(kind, ...parameters) {
    const tests = declaring(this);
    const test = createSubtest.call(this, kind, ...parameters);
    tests?.declared.addTest(test, parameters);
    return test;
  },
  createHook(kind, body, options) {
    declaring(this)?.declared.addHook(this, kind, body, options);
    return createHook.call(this, kind, body, options);
  },
  run() {
    const tests = byRoot.get(this.root);
    if (this.parent) tests?.start(this);
    const running = run.call(this);
    if (isRoot(this)) tests?.observer.onRootRun(running);
    return running;
  },
  runHook(kind, parameters) {
    const hooks = runHook.call(this, kind, parameters);
    const tests = byRoot.get(this);
    if (kind === 'before') tests?.standAside(hooks);
    if (kind === 'after' && tests) hooks.catch((/** @type {Error} */ error) => tests.trial.fail(error.cause ?? error));
    return hooks;
  },
  addReadySubtest(test) {
    byRoot.get(this.root)?.end(test);
    return addReadySubtest.call(this, test);
  },
  report() {
    byRoot.get(this.root)?.judge(this);
    return report.call(this);
  },
};
Object.assign(Test.prototype, followed);

const { run: runSuite } = Suite.prototype;
Suite.prototype.run = function () {
  byRoot.get(this.root)?.start(this);
  return runSuite.call(this);
};

module.exports = { Tests };
