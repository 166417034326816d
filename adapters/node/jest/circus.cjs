// Runs the tests that jest-circus has collected from a file, any number of times.
'use strict';

const { TestTree } = require('../tree.cjs');

/** @import { Foreign, Loaded } from '../protocol.js' */
/** @import { Trial } from '../trial.cjs' */

const ERROR_EVENTS = ['uncaughtException', 'unhandledRejection', 'rejectionHandled'];
const RETRY_TIMES = Symbol.for('RETRY_TIMES');

/** @type {NodeJS.EventEmitter} */
const emitter = process;

const errorListeners = () => ERROR_EVENTS.map((name) => emitter.rawListeners(name));

/** @param {Function[][]} listeners */
function setErrorListeners(listeners) {
  ERROR_EVENTS.forEach((name, at) => {
    emitter.removeAllListeners(name);
    for (const listener of listeners[at]) emitter.on(name, /** @type {() => void} */ (listener));
  });
}

/**
 * Circus keeps an error alone, or with the place where its test was declared.
 * @param {unknown} error
 */
const thrown = (error) => (Array.isArray(error) ? error[0] : error);

/** One run of a file's tests. */
class Run {
  /**
   * @param {Trial} trial
   * @param {TestTree} tree
   * @param {boolean} mayRetry whether a failure can still turn into a pass
   */
  constructor(trial, tree, mayRetry) {
    this.trial = trial;
    this.tree = tree;
    this.mayRetry = mayRetry;
    this.nodes = tree.arrange(trial.request);
    this.modes = this.nodes.map((node) => node.mode);
  }

  /**
   * @param {Foreign} event
   * @param {Foreign} state
   */
  hear({ name, test: node }, state) {
    const test = this.tree.testOf(node);
    if (name === 'test_start' && test) this.trial.begin(test);
    if ((name === 'test_skip' || name === 'test_todo') && test) this.trial.skip(test);
    if (name === 'test_done' && test) {
      this.trial.end(test);
      if (!this.mayRetry) this.#judge(node);
      if (this.trial.isDecided) for (const node of this.nodes) if (!node.children) node.mode = 'skip';
    }
    if (name === 'run_finish') {
      for (const node of this.nodes) this.#judge(node);
      for (const error of state.unhandledErrors.splice(0)) this.trial.fail(thrown(error));
      this.nodes.forEach((node, at) => (node.mode = this.modes[at]));
    }
  }

  /**
   * Takes a test's errors, which also spares jest from formatting them.
   * @param {Foreign} node
   */
  #judge(node) {
    const [error] = node.errors?.splice(0) ?? [];
    if (error !== undefined && node.status === 'done') this.trial.fail(thrown(error), this.tree.testOf(node));
  }
}

/**
 * Call before circus starts in an environment.
 * @param {Foreign} environment
 * @param {string} path
 */
function holdTests(environment, path) {
  const ours = errorListeners();
  const ownHandler = environment.handleTestEvent?.bind(environment);
  /** @type {Foreign} */
  let state;
  /** @type {Foreign} */
  let expect;
  /** @type {Run | undefined} */
  let current;

  environment.handleTestEvent = (/** @type {Foreign} */ event, /** @type {Foreign} */ given) => {
    state = given;
    expect ??= event.runtimeGlobals?.expect;
    const hear = () => current?.hear(event, state);
    const handled = ownHandler?.(event, state);
    return handled?.then ? handled.then(hear) : hear();
  };

  /**
   * @param {() => Promise<Foreign>} runAll
   * @returns {Loaded['run']}
   */
  const runWith = (runAll) => {
    const tree = new TestTree(state.rootDescribeBlock, { lists: ['children'], title: 'name', fileOf: () => path });
    const isEmpty = state.rootDescribeBlock.children.length === 0;
    const circusListeners = errorListeners();
    return async (trial) => {
      if (isEmpty) return trial.fail('Your test suite must contain at least one test.');
      current = new Run(trial, tree, Boolean(environment.global[RETRY_TIMES]));
      current.mayRetry ||= current.nodes.some((node) => state.describeRetryOptions?.has(node));
      expect.getState().snapshotState.clear();
      setErrorListeners(circusListeners);
      const { testExecError, numFailingTests, failureMessage } = await runAll();
      if (testExecError || numFailingTests > 0) trial.fail(failureMessage);
    };
  };
  return { runWith, release: () => setErrorListeners(ours) };
}

module.exports = { holdTests };
