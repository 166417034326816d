// One run of a file's tests, from its first declaration to where its own process would end.
'use strict';

const { setImmediate } = require('node:timers');
const { relative } = require('node:path');
const events = require('../events.cjs');
const loopback = require('../loopback.cjs');
const harness = require('./harness.cjs');
const { Tests } = require('./tests.cjs');

/** @import { Foreign } from '../protocol.js' */
/** @import { Trial } from '../trial.cjs' */
/** @import { Declarations } from './declarations.cjs' */

const ERROR_EVENTS = ['uncaughtException', 'unhandledRejection'];
const NEVER_MILLIS = 2 ** 30;
/** Node counts a file that declares no test as one. */
const WHOLE_FILE = 'file';

const { setTimeout, clearTimeout } = globalThis;
/** @type {NodeJS.EventEmitter} */
const emitter = process;

/** @type {Run | undefined} */
let current;
/** Node keeps the first harness's, which counts the snapshots of each test. @type {Foreign} */
let snapshots;

class Run {
  #trial;
  #tests;
  /** The harness's listeners for errors. @type {Record<string, Function | undefined>} */
  #listeners = {};
  /** How many imports of the file, and runs of its `after` hooks, have yet to end. */
  #pending = 0;
  #hasRunRoot = false;
  /** Whether the process would have ended by now. */
  #isOver = false;
  #wake = () => {};
  /** Whether its tests can be declared again. */
  isRepeatable = true;

  /**
   * @param {Trial} trial
   * @param {string} file
   * @param {Declarations} declared
   * @param {string[] | null} keys
   */
  constructor(trial, file, declared, keys) {
    this.#trial = trial;
    this.#tests = new Tests(trial, file, declared, keys, {
      onRoot: () => this.#adoptRoot(),
      onRootRun: (running) => this.awaitEnd(running.then(() => (this.#hasRunRoot = true))),
    });
  }

  /** @param {() => void} declare */
  async perform(declare) {
    const [trial, { file }] = [this.#trial, this.#tests];
    const [mark, exitListeners] = [new events.Mark(), emitter.listeners('exit')];
    current = this;
    process.argv.splice(1, Infinity, file);
    process.exitCode = undefined;
    snapshots?.cache?.clear();
    harness.renew();

    const expire = () => this.#hang('a test waits for something that cannot happen, or the file runs out of time');
    const deadline = /** @type {events.Timer} */ (setTimeout(expire, harness.fileMillis || NEVER_MILLIS).unref());
    events.deadlines.set(deadline, expire);
    try {
      declare();
    } catch (error) {
      this.#end(error);
    }
    await this.#until(() => this.#haveTestsEnded());
    clearTimeout(deadline);
    if (trial.isWhole && !harness.forcesExit && !trial.hasFailed && !this.#isOver) {
      if (await mark.drain()) await this.#until(() => false);
      else this.#hang('a server is left listening, so the command does not end');
    }
    await this.#close(emitter.listeners('exit').filter((listener) => !exitListeners.includes(listener)));
  }

  /** @param {Promise<unknown>} promise */
  awaitEnd(promise) {
    const settled = () => {
      this.#pending--;
      this.#wake();
    };
    this.#pending++;
    promise.then(settled, settled);
  }

  /**
   * @param {string} event
   * @param {unknown} error
   */
  onError(event, error) {
    const listener = this.#listeners[event];
    try {
      if (listener) listener(error);
      else this.#end(error);
    } catch {
      this.#end(error);
    }
  }

  onIdle() {
    if (loopback.isInUse()) return;
    const { root } = this.#tests;
    // From Node 24 the harness keeps the process alive for its tests, so a timer that holds nothing open can end one.
    const waits = root?.harness.teardown.length > 0 && root.unfinishedSubtests.size > 0;
    if (waits && events.liveTimers().some((timer) => !events.deadlines.has(timer))) return;
    if (waits) this.#hang('a test waits for something that cannot happen');
    else this.#end(this.#pending > 0 && !root ? 'a top-level await never ends' : undefined);
  }

  /** Node's own harness would lose the failures that it has yet to report. */
  onExit() {
    const { request, isMutated } = this.#trial;
    if (this.#tests.root && request.record && !isMutated) this.#trial.fail('a test file ends its own process');
  }

  #adoptRoot() {
    for (const event of [...ERROR_EVENTS, 'beforeExit']) {
      const listener = (this.#listeners[event] = emitter.listeners(event).at(-1));
      emitter.off(event, /** @type {() => void} */ (listener));
    }
  }

  #haveTestsEnded() {
    if (harness.forcesExit && this.#hasRunRoot) return true;
    const tests = this.#tests.root?.subtests ?? [];
    return this.#pending === 0 && tests.every((/** @type {Foreign} */ test) => test.finished);
  }

  /** @param {() => boolean} isDone asked only between turns of the event loop */
  #until(isDone) {
    return new Promise((resolve) => {
      this.#wake = () => void setImmediate(() => (this.#isOver || isDone()) && resolve(undefined));
      this.#wake();
    });
  }

  /** @param {unknown} [error] */
  #end(error) {
    if (error !== undefined) this.#trial.fail(error);
    this.#isOver = true;
    this.#wake();
  }

  /** @param {string} message */
  #hang(message) {
    this.#trial.hang(message);
    this.#end();
  }

  /** @param {Function[]} exitListeners those that the run has added */
  async #close(exitListeners) {
    const [trial, { root, file, isInterleaved }] = [this.#trial, this.#tests];
    const isUnsettled = this.#pending > 0 && !harness.forcesExit;
    await root?.harness.teardown(true);
    snapshots ??= root?.harness.snapshotManager;
    if (isUnsettled) trial.fail('a top-level await or a hook never ends');
    this.isRepeatable = !isInterleaved && Boolean(root);
    if (trial.isWhole && !trial.hasFailed) {
      for (const listener of exitListeners) listener.call(process, process.exitCode ?? 0);
      if (process.exitCode) trial.fail(root?.diagnostics[0] ?? `the file exits with status ${process.exitCode}`);
    }
    if (!root && !trial.hasFailed && (trial.request.tests?.includes(WHOLE_FILE) ?? true)) {
      trial.begin({ key: WHOLE_FILE, name: relative('.', file), file });
    }
    process.exitCode = undefined;
    current = undefined;
  }
}

for (const event of ERROR_EVENTS) emitter.on(event, (error) => current?.onError(event, error));
emitter.on('beforeExit', () => current?.onIdle());
emitter.prependListener('exit', () => current?.onExit());
harness.watchEntries((loading) => current?.awaitEnd(loading));

module.exports = { Run };
