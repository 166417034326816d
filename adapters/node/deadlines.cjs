// Ends at once a test that can only time out, since nothing that it could be waiting for is left.
'use strict';

const { clearInterval, clearTimeout, setImmediate, setInterval, setTimeout } = require('node:timers');
const events = require('./events.cjs');
const loopback = require('./loopback.cjs');

/** @import { Timer } from './events.cjs' */

const GRACE_MILLIS = 4;
const PATROL_MILLIS = 25;

/** The deadline that was next when the loop last emptied. @type {Timer | undefined} */
let awaited;
/** Runs while a mutant is on. @type {NodeJS.Timeout | undefined} */
let patrol;

/** @param {Timer} timer */
const due = (timer) => timer._idleStart + timer._idleTimeout;

/** @returns {Timer | undefined} */
const nextTimer = () => events.liveTimers().sort((one, other) => due(one) - due(other))[0];

function releaseSilentSockets() {
  const next = nextTimer();
  if (next && events.deadlines.has(next) && !events.hasChildren()) loopback.release(next._idleTimeout);
  else loopback.hold();
}

/**
 * A deadline does not hold the process open, so the loop empties when a test waits for nothing else.
 * @param {(hasTimers: boolean) => boolean} onStall for a wait with no deadline; returns whether it goes on
 */
function onIdle(onStall) {
  const next = nextTimer();
  const expire = next && events.deadlines.get(next);
  if (patrol) releaseSilentSockets();
  if (patrol && expire && next === awaited && !loopback.isHeld()) {
    loopback.hold();
    clearTimeout(next);
    setImmediate(expire);
  } else if (events.deadlines.size > 0 || onStall(next !== undefined)) {
    awaited = next;
    setTimeout(() => {}, GRACE_MILLIS);
  }
}

/** @param {Parameters<typeof onIdle>[0]} onStall */
function watch(onStall) {
  process.on('beforeExit', () => onIdle(onStall));
}

/** @param {boolean} isHurried false lets deadlines take their time */
function hurry(isHurried) {
  clearInterval(patrol);
  loopback.hold();
  patrol = isHurried ? events.unwatched(setInterval(releaseSilentSockets, PATROL_MILLIS)) : undefined;
}

module.exports = { hurry, watch };
