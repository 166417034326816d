// Watches the event loop: what tests leave in it, and a test that waits when nothing can happen any more.
'use strict';

const { subscribe } = require('node:diagnostics_channel');
const { syncBuiltinESMExports } = require('node:module');
const timers = require('node:timers');

/** @typedef {NodeJS.Timeout & { _destroyed: boolean, _idleStart: number, _idleTimeout: number }} Timer */

/** The callbacks with which mocha, jest and vitest end a test that takes too long. */
const DEADLINE = /self\._timeoutError\(|_makeTimeoutMessage\(|rejectTimeoutError\(/;
/** Vitest's timer for its next progress report, which would look like something that a test waits for. */
const PROGRESS = /^\(\) => call\.bind\(this\)/;
const GRACE_MILLIS = 4;
const MOST_SETTLING_MILLIS = 20;

const { setTimeout, clearTimeout, setImmediate } = timers;
const activeResources = process.getActiveResourcesInfo;

/** Every timer that was started, or that stopped holding the process open. @type {Set<Timer>} */
const started = new Set();
/** @type {Map<Timer, () => void>} */
const deadlines = new Map();
/** @type {Set<import('node:child_process').ChildProcess>} */
const children = new Set();
/** @type {Timer | undefined} */
let idleDeadline;
let isHurried = false;

/** @param {Timer} timer */
const due = (timer) => timer._idleStart + timer._idleTimeout;

const nextTurn = () => new Promise((resolve) => setImmediate(resolve));
const pause = () => new Promise((resolve) => setTimeout(resolve, 1));

/** @returns {Timer[]} */
function liveTimers() {
  for (const timer of started) if (timer._destroyed && started.delete(timer)) deadlines.delete(timer);
  return [...started];
}

/** How many sockets, servers, children, threads and file operations hold the process open. */
function openHandles() {
  return activeResources().filter((kind) => kind !== 'Timeout' && kind !== 'Immediate').length;
}

/** A deadline does not hold the process open, so an empty loop means that the test can only time out. */
function onIdle() {
  const [next] = liveTimers().sort((one, other) => due(one) - due(other));
  const expire = deadlines.get(next);
  if (isHurried && expire && next === idleDeadline) {
    clearTimeout(next);
    setImmediate(expire);
  } else {
    idleDeadline = next;
    setTimeout(() => {}, GRACE_MILLIS);
  }
}

/** Call before the runner loads, since it keeps the timer functions that it finds. */
function watch() {
  for (const name of /** @type {const} */ (['setTimeout', 'setInterval'])) {
    const watched = new Proxy(timers[name], {
      apply(start, self, parameters) {
        const timer = Reflect.apply(start, self, parameters);
        const callback = String(parameters[0]);
        started.add(timer);
        if (PROGRESS.test(callback)) clearTimeout(timer);
        else if (DEADLINE.test(callback)) deadlines.set(timer.unref(), parameters[0]);
        return timer;
      },
    });
    for (const holder of [globalThis, timers]) Object.assign(holder, { [name]: watched });
  }
  syncBuiltinESMExports();

  // Node's own timers, such as that of AbortSignal.timeout, are seen only here.
  const prototype = Object.getPrototypeOf(setTimeout(() => {}).unref());
  const { unref } = prototype;
  prototype.unref = function () {
    started.add(this);
    return unref.call(this);
  };
  subscribe('child_process', (message) => {
    const child = Object(message).process;
    children.add(child.once('exit', () => children.delete(child)));
  });
  process.on('beforeExit', onIdle);
  // Both open at their first use, which would look like something that a test left.
  void [process.stdout, process.stderr];
}

/** The timers and handles of one moment, against which later ones count as left behind. */
class Mark {
  #timers = new Set(liveTimers());
  #handles = openHandles();

  newTimers() {
    return liveTimers().filter((timer) => !this.#timers.has(timer));
  }

  clearNewTimers() {
    this.newTimers().forEach((timer) => clearTimeout(timer));
  }

  hasNewHandles() {
    return openHandles() > this.#handles;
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

  async drain() {
    while (this.isBusy) await pause();
  }
}

/** @param {boolean} hurried whether a test that can only time out does so at once */
function hurry(hurried) {
  isHurried = hurried;
}

function killChildren() {
  for (const child of children) child.kill('SIGKILL');
}

module.exports = { Mark, hurry, killChildren, watch };
