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
  throw new Error('polymut: this process runs woven code but cannot find its switches');
}

/** @type {ReturnType<typeof createRuntime> | undefined} */
let guest;

/** The runtime of a guest: a child process or a thread, which talks to its worker through files. */
function joinAsGuest() {
  if (guest) return guest;
  const folder = join(process.env.POLYMUT_BOARD ?? findBoard(), 'node');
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
  return (guest = runtime);
}

module.exports = { createRuntime, joinAsGuest };
