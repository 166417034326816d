// Watches the event loop for what tests leave in it: timers, handles and child processes.
'use strict';

const { AsyncLocalStorage } = require('node:async_hooks');
const { subscribe } = require('node:diagnostics_channel');
const { syncBuiltinESMExports } = require('node:module');
const timers = require('node:timers');

/**
 * @typedef {object} TimerInternals
 * @property {boolean} _destroyed
 * @property {number} _idleStart
 * @property {number} _idleTimeout
 * @property {Function | null} _onTimeout
 */
/** @typedef {NodeJS.Timeout & TimerInternals} Timer */

/** The callbacks with which mocha, jest and vitest end a test that takes too long. */
const DEADLINE = /\._timeoutError\(|_makeTimeoutMessage\(|rejectTimeoutError\(/;
/** Vitest's timer for its next progress report, which would look like something that a test waits for. */
const PROGRESS = /^\(\) => call\.bind\(this\)/;
/** The housekeeping of Node's HTTP server and of `fetch`. */
const CHORES = ['bound checkConnections', 'onTick'];
const MOST_SETTLING_MILLIS = 20;
const MOST_LISTENING_MILLIS = 100;

const { setTimeout, clearTimeout, setImmediate } = timers;
const activeResources = process.getActiveResourcesInfo;
const timerPrototype = Object.getPrototypeOf(setTimeout(() => {}).unref());
const { unref } = timerPrototype;
const { toString } = Function.prototype;

/** Every timer that was started, or that stopped holding the process open. @type {Set<Timer>} */
const started = new Set();
/** @type {Map<Timer, () => void>} */
const deadlines = new Map();
/** @type {Set<import('node:child_process').ChildProcess>} */
const children = new Set();

/** Those that are enabled. @type {Set<AsyncLocalStorage<unknown>>} */
const storages = new Set();

const nextTurn = () => new Promise((resolve) => setImmediate(resolve));
const pause = () => new Promise((resolve) => setTimeout(resolve, 1));

/** @returns {Timer[]} */
function liveTimers() {
  for (const timer of started) if (timer._destroyed && started.delete(timer)) deadlines.delete(timer);
  return [...started];
}

/**
 * Makes one of the worker's own timers invisible, to the event loop too.
 * @param {NodeJS.Timeout} timer
 * @returns {NodeJS.Timeout}
 */
const unwatched = (timer) => unref.call(timer);

/** The kinds of the sockets, servers, children, threads and file operations that hold the process open. */
const openHandles = () => activeResources().filter((kind) => kind !== 'Timeout' && kind !== 'Immediate');

/** Call before the runner loads, since it keeps the timer functions that it finds. */
function watch() {
  for (const name of /** @type {const} */ (['setTimeout', 'setInterval'])) {
    const watched = new Proxy(timers[name], {
      apply(start, self, parameters) {
        const timer = Reflect.apply(start, self, parameters);
        const callback = toString.call(parameters[0]);
        if (!CHORES.includes(parameters[0].name)) started.add(timer);
        if (PROGRESS.test(callback)) clearTimeout(timer);
        else if (DEADLINE.test(callback)) deadlines.set(timer.unref(), parameters[0]);
        return timer;
      },
    });
    for (const holder of [globalThis, timers]) Object.assign(holder, { [name]: watched });
  }
  syncBuiltinESMExports();

  // Node's own timers, such as that of AbortSignal.timeout, are seen only here.
  timerPrototype.unref = function () {
    if (!CHORES.includes(this._onTimeout?.name)) started.add(this);
    return unref.call(this);
  };
  const enable = Reflect.get(AsyncLocalStorage.prototype, '_enable');
  Reflect.set(
    AsyncLocalStorage.prototype,
    '_enable',
    /** @this {AsyncLocalStorage<unknown>} */
    function () {
      storages.add(this);
      return enable.call(this);
    },
  );
  subscribe('child_process', (message) => {
    const child = Object(message).process;
    const forget = () => children.delete(child);
    children.add(child.once('exit', forget).once('close', forget));
  });
  // Both open at their first use, which would look like something that a test left.
  void [process.stdout, process.stderr];
}

/** The timers and handles of one moment, against which later ones count as left behind. */
class Mark {
  #timers = new Set(liveTimers());
  #handles = openHandles();
  #storages = new Set(storages);

  newTimers() {
    return liveTimers().filter((timer) => !this.#timers.has(timer));
  }

  clearNewTimers() {
    this.newTimers().forEach((timer) => clearTimeout(timer));
  }

  /** Each would slow every promise, and keep its whole load alive. One enables itself again when it is used. */
  disableNewStorages() {
    for (const storage of storages) if (!this.#storages.has(storage) && storages.delete(storage)) storage.disable();
  }

  hasNewHandles() {
    return openHandles().length > this.#handles.length;
  }

  /** Gives rejections time to surface, and what is closing time to close. */
  async settle() {
    await nextTurn();
    for (let waited = 0; waited < MOST_SETTLING_MILLIS && this.hasNewHandles(); waited++) await pause();
  }

  /** Whether something that is new would keep the process from ending. */
  get isBusy() {
    return this.hasNewHandles() || this.newTimers().some((timer) => timer.hasRef());
  }

  /** @returns {Promise<boolean>} false if the process would never end, for a server that nothing is left to close */
  async drain() {
    /** @param {string[]} handles */
    const others = (handles) => handles.filter((kind) => kind !== 'TCPServerWrap').length;
    for (let listened = 0; this.isBusy; await pause()) {
      const onlyListens = this.newTimers().length === 0 && others(openHandles()) <= others(this.#handles);
      listened = onlyListens ? listened + 1 : 0;
      if (listened > MOST_LISTENING_MILLIS) return false;
    }
    return true;
  }
}

const hasChildren = () => children.size > 0;

function killChildren() {
  for (const child of children) child.kill('SIGKILL');
}

module.exports = { Mark, deadlines, hasChildren, killChildren, liveTimers, unwatched, watch };
