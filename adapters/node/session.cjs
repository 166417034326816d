// The protocol's loop, for any runner. What this process cannot answer exactly, it hands to a new one.
'use strict';

const board = require('./board.cjs');
const { reuseCommonJs } = require('./compiled.cjs');
const deadlines = require('./deadlines.cjs');
const events = require('./events.cjs');
const { putInPlace } = require('./splice.cjs');
const { Stage } = require('./stage.cjs');
const { Trial } = require('./trial.cjs');

/** @import { Driver, Request, Splice } from './protocol.js' */

const { notes } = board;
const kill = process.kill.bind(process);

/** The request that awaits its reply. @type {Trial | undefined} */
let trial;
/** @type {Driver | undefined} */
let driver;
/** Whether a whole unit has failed here with no mutant, and none has passed since. */
let hasShownSpoiling = false;

/** @param {Request} [request] for the new process to answer */
function restart(request) {
  if (request) notes.pending.write(request);
  notes.restart.write(true);
  events.killChildren();
  kill(process.pid, 'SIGKILL');
}

function replyAndRestart() {
  if (trial) board.reply(trial.finish());
  restart();
}

/** @param {Request} request */
function open(request) {
  trial = new Trial(request, replyAndRestart);
  deadlines.hurry(trial.isMutated);
  return trial;
}

/** @param {number} status */
function onExit(status) {
  if (!trial) return board.greet({ unsupported: 'the runner ended before it loaded a test' });
  const isPass = (process.exitCode ?? status) === 0 && driver?.exitsWithTests !== false;
  if (!isPass) trial.fail(`the test process exited with status ${status}`);
  replyAndRestart();
}

/**
 * @param {boolean} hasTimers
 * @returns {boolean} whether the process should go on waiting
 */
function onStall(hasTimers) {
  if (!trial || !driver || driver.endsWhenIdle) return false;
  if (!hasTimers) {
    trial.hang('a test waits for something that cannot happen');
    replyAndRestart();
  }
  return true;
}

/**
 * Call before the runner starts, since its set-up may run the project's code.
 * @returns {Splice[]} the files that changed for the request that this process was started for
 */
function prepare() {
  events.watch();
  deadlines.watch(onStall);
  process.on('uncaughtExceptionMonitor', (error) => {
    if (process.listenerCount('uncaughtException') === 0) trial?.fail(error);
  });
  process.on('exit', onExit);
  board.postSwitches([], null);
  /** @type {Request | undefined} */
  const request = notes.pending.take();
  if (!request) return [];
  const pending = open(request);
  if (request.fresh) pending.switchOn();
  return putInPlace(request.splice);
}

/**
 * Loads a request's unit, unless that takes a new process.
 * @param {Driver} driver
 * @param {Stage} stage
 * @param {Trial} trial
 */
async function loadHere(driver, stage, trial) {
  const { request } = trial;
  // What the last tests did to the process can break the runner's own clean-up.
  await stage.clear().catch(() => restart(request));
  const isAsNew = stage.isUnused && !(request.fresh && trial.isMutated);
  if (driver.serves?.(request.unit) === false) restart(request);
  if (!isAsNew && (stage.isSpoiled || notes.isolated.read())) restart(request);
  const changes = putInPlace(request.splice);
  for (const { path } of changes) await driver.forget?.(path);
  // The compiler writes the values of a constant enum into other files.
  if (driver.inlinesEnums && changes.some(({ text }) => /\bconst\s+enum\b/.test(text))) restart(request);
  if (request.fresh) trial.switchOn();
  else board.postSwitches([], null);
}

/**
 * @param {Driver} driver
 * @param {Stage} stage
 * @param {Trial} trial
 * @param {boolean} isPrepared whether this process was started for it
 * @returns {Promise<boolean>} whether the process can go on
 */
async function run(driver, stage, trial, isPrepared) {
  const { unit, fresh } = trial.request;
  let loaded = fresh ? undefined : await stage.recall(unit);
  if (loaded) {
    for (const { path } of putInPlace(null)) await driver.forget?.(path);
  } else {
    if (!isPrepared) await loadHere(driver, stage, trial);
    loaded = await stage.load(trial, !(fresh && trial.isMutated));
  }
  if (!fresh) trial.switchOn();

  const before = new events.Mark();
  await loaded.run(trial);
  await before.settle();
  deadlines.hurry(false);
  if (trial.isWhole && driver.lingers && !trial.hasFailed && !(await stage.drain())) {
    trial.hang('a server is left listening, so the command does not end');
  }
  // What a mutant left running would be blamed on the next.
  before.clearNewTimers();
  return !(trial.isMutated && before.hasNewHandles());
}

/**
 * Weighs a fresh load that followed others in this process, since what they left may be why it failed.
 * @param {Trial} trial
 */
function weighLeftovers({ request, hasFailed, isMutated, isWhole }) {
  /** @type {string | undefined} */
  const suspect = notes.suspect.read();
  if (!hasFailed) {
    if (isWhole && suspect === request.unit) notes.suspect.take();
    hasShownSpoiling &&= !isWhole;
  } else if (isMutated) {
    if (suspect === request.unit) restart(request);
  } else if (isWhole && hasShownSpoiling) {
    replyAndRestart();
  } else if (isWhole) {
    (suspect ? notes.isolated : notes.suspect).write(request.unit);
    if (request.record) restart(request);
    // The engine asks again with the machine to itself, and would take a pass for a fight between workers.
    hasShownSpoiling = true;
  }
}

/**
 * Answers requests until the process ends.
 * @param {Driver} started
 */
async function serve(started) {
  driver = started;
  if (Trial.hasUntalliedVisits()) notes.isolated.write(true);
  board.greet({ units: driver.units });
  if (driver.sharesRealm) reuseCommonJs();
  const stage = new Stage(driver);
  for (;;) {
    const isPrepared = trial !== undefined;
    const current = trial ?? open(board.nextRequest());
    const wasUsed = !stage.isUnused;
    const canGoOn = await run(driver, stage, current, isPrepared).catch((error) => {
      current.fail(error);
      return true;
    });
    const lateError = await driver.lateError?.();
    if (lateError) current.fail(lateError);
    if (wasUsed && current.request.fresh) weighLeftovers(current);
    if (!canGoOn) replyAndRestart();
    board.reply(current.finish());
    trial = undefined;
  }
}

module.exports = { prepare, restart, serve };
