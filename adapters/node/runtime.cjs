// What woven code calls: the switches, the visits to each site and the turns of loops.
'use strict';

const { appendFileSync, existsSync, readFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { fileURLToPath } = require('node:url');

/** A guest reports its turns in batches of this many. */
const TURNS_IN_A_BATCH = 1 << 14;

/**
 * @typedef {object} Observer
 * @property {(site: number) => void} firstVisit
 * @property {() => void} overrun
 * @property {boolean} [isGuest]
 * @property {(site: number, slot: number, value: unknown) => void} [see]
 */

/**
 * @param {number} sites
 * @param {Observer} observer
 */
function createRuntime(sites, observer) {
  const arms = new Int32Array(sites);
  const visits = new Float64Array(sites);
  const loops = new Float64Array([0, Infinity]);
  /** @param {number} site */
  function at(site) {
    if (visits[site]++ === 0) observer.firstVisit(site);
    // A loop that has no counter, in a test or a library, may be what a mutant makes endless.
    // A guest reports only its first visit, so the limit has no room for the rest.
    if (arms[site] !== 0 && !observer.isGuest) turn();
    return arms[site];
  }
  function turn() {
    if (++loops[0] > loops[1]) observer.overrun();
  }
  return {
    at: Object.assign(at, { arms }),
    turn,
    /** @type {<T>(site: number, slot: number, value: T) => T} */
    see(site, slot, value) {
      observer.see?.(site, slot, value);
      return value;
    },
    visits,
    turns: () => loops[0],
    /** @param {number} turns how many more may pass before the observer hears of it */
    allow(turns) {
      loops[1] = loops[0] + turns;
    },
  };
}

/** A child with an empty environment finds its worker's board above the woven file that called. */
function findBoard() {
  if (existsSync(`${process.env.POLYMUT_BOARD}/node/switches`)) return process.env.POLYMUT_BOARD;
  const { stackTraceLimit, prepareStackTrace } = Error;
  Object.assign(Error, { stackTraceLimit: 20, prepareStackTrace: undefined });
  const frames = String(new Error().stack).matchAll(/(?:at |\()((?:file:\/\/)?\/.*):\d+:\d+/g);
  Object.assign(Error, { stackTraceLimit, prepareStackTrace });
  const callers = [...frames].map(([, file]) => (file.startsWith('file:') ? fileURLToPath(file) : file));
  for (const start of [...callers, process.cwd()]) {
    for (let folder = start; folder !== dirname(folder); folder = dirname(folder)) {
      if (existsSync(join(folder, 'board/node/switches'))) return join(folder, 'board');
    }
  }
  return undefined;
}

/** @typedef {ReturnType<typeof createRuntime>} Runtime */

/**
 * For a child process or a thread, which talks to its worker through files.
 * @param {string} folder
 */
function joinWorker(folder) {
  /** @type {{ sites: number, on: [number, number][], turns: number | null }} */
  const { sites, on, turns } = JSON.parse(readFileSync(join(folder, 'switches'), 'utf8'));
  /** @param {string} line */
  const tell = (line) => appendFileSync(join(folder, 'guests'), `${line}\n`);
  const runtime = createRuntime(sites, {
    isGuest: true,
    firstVisit: (site) => tell(`visit ${site}`),
    overrun() {
      tell(`turns ${TURNS_IN_A_BATCH}`);
      runtime.allow(TURNS_IN_A_BATCH);
      if (runtime.turns() > (turns ?? Infinity)) process.exit(1);
    },
  });
  for (const [site, arm] of on) runtime.at.arms[site] = arm;
  runtime.allow(TURNS_IN_A_BATCH);
  return runtime;
}

/** For a command that no worker drives, whose variables choose the switch. */
function joinCommand() {
  const { POLYMUT_ON: on, POLYMUT_SITES: sites, POLYMUT_TRAIL: trail } = process.env;
  const runtime = createRuntime(Number(sites), {
    firstVisit: (site) => void (trail && appendFileSync(trail, `${site}\n`)),
    overrun() {},
  });
  const [site, arm] = String(on).split(':').map(Number);
  if (arm) runtime.at.arms[site] = arm;
  return runtime;
}

/** For a process that can find no switches, and runs the original. */
function joinNothing() {
  const runtime = createRuntime(0, { firstVisit() {}, overrun() {} });
  return { ...runtime, at: Object.assign(() => 0, runtime.at) };
}

/** @type {Runtime | undefined} */
let guest;

/** The runtime of any process or thread that is not a worker. */
function joinAsGuest() {
  if (guest) return guest;
  if (process.env.POLYMUT_ON !== undefined) return (guest = joinCommand());
  const board = findBoard();
  return (guest = board ? joinWorker(join(board, 'node')) : joinNothing());
}

/**
 * The globals through which woven code finds a runtime. A component's script declares no functions of its own.
 * @param {Runtime} runtime
 */
const globalsOf = (runtime) => ({
  __polymut: () => runtime,
  __pm: runtime.at,
  __pmTurn: runtime.turn,
  __pmSee: runtime.see,
});

/** @param {Runtime} runtime */
function install(runtime) {
  for (const [name, value] of Object.entries(globalsOf(runtime))) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
}

module.exports = { createRuntime, globalsOf, install, joinAsGuest };
