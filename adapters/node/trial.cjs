// One request in progress: its switches, what its tests reach, and its outcome.
'use strict';

const { inspect } = require('node:util');
const board = require('./board.cjs');
const { createRuntime, install } = require('./runtime.cjs');
const { Samples } = require('./samples.cjs');

/** @import { Reply, Request, Test } from './protocol.js' */
/** @typedef {{ visits: Map<number, number>, turns: number }} Tally */
/** @typedef {Tally & { test: Test, passed: boolean, nanos: bigint }} Tested */

/** Code that catches the end of its loop this often will not stop by itself. */
const MOST_OVERRUNS = 1000;

// Bound now, since tests replace them.
const now = process.hrtime.bigint;
const { Map, Set } = globalThis;

/** The sites whose visits are in no tally yet. @type {number[]} */
const visited = [];
/** @type {Trial | undefined} */
let latest;
let talliedTurns = 0;

const runtime = createRuntime(board.SITES, {
  firstVisit: (site) => void (visited[visited.length] = site),
  overrun: () => latest?.overrun(),
  see: (site, slot, value) => latest?.see(site, slot, value),
});
install(runtime);

/**
 * @param {Tally} tally
 * @param {number} site
 * @param {number} visits
 */
function count(tally, site, visits) {
  tally.visits.set(site, (tally.visits.get(site) ?? 0) + visits);
}

class Trial {
  /** @type {Tally} */
  #outside = { visits: new Map(), turns: 0 };
  /** @type {Map<string, Tested>} */
  #tested = new Map();
  /** @type {Set<Tested>} */
  #running = new Set();
  /** @type {{ test?: string, message: string } | undefined} */
  #failure;
  #samples = new Samples();
  #overruns = 0;
  #abandon;

  /**
   * @param {Request} request
   * @param {() => void} abandon ends the process
   */
  constructor(request, abandon) {
    this.request = request;
    this.#abandon = abandon;
    runtime.at.arms.fill(0);
    runtime.allow(Infinity);
    latest = this;
  }

  /** Whether woven code has run since the last reply. */
  static hasUntalliedVisits() {
    return visited.length > 0;
  }

  get isMutated() {
    return this.request.on.length > 0 || Boolean(this.request.splice);
  }

  /** Whether it runs the unit just as the project's command would. */
  get isWhole() {
    return this.request.fresh && !this.request.tests && !this.request.reverse;
  }

  get hasFailed() {
    return this.#failure !== undefined || this.#overruns > 0;
  }

  /** Whether the remaining tests need not run. */
  get isDecided() {
    return this.#overruns > 0 || (this.hasFailed && !this.request.record);
  }

  switchOn() {
    const { on, turns, fresh, record } = this.request;
    if (!fresh && !record) {
      // A visit made while loading, with no switch on, is no hit.
      this.#tally();
      this.#outside.visits.clear();
      board.guestReports();
    }
    for (const [site, arm] of on) runtime.at.arms[site] = arm;
    runtime.allow(turns ?? Infinity);
    board.postSwitches(on, turns);
  }

  /** @param {Test} test */
  begin(test) {
    this.#tally();
    const tested = this.#tested.get(test.key) ?? { test, passed: true, nanos: 0n, visits: new Map(), turns: 0 };
    this.#tested.set(test.key, tested);
    if (!this.#running.has(tested)) tested.nanos -= now();
    this.#running.add(tested);
  }

  /** @param {Test} test */
  end(test) {
    this.#tally();
    const tested = this.#tested.get(test.key);
    if (tested && this.#running.delete(tested)) tested.nanos += now();
  }

  /**
   * Forgets a test that skipped itself. What it reached still decides whether it runs.
   * @param {Test} test
   */
  skip(test) {
    this.end(test);
    for (const [site, visits] of this.#tested.get(test.key)?.visits ?? []) count(this.#outside, site, visits);
    this.#tested.delete(test.key);
  }

  /**
   * @param {unknown} error
   * @param {Test} [test]
   */
  fail(error, test) {
    const tested = test && this.#tested.get(test.key);
    if (tested) tested.passed = false;
    if (test && this.request.ignore.includes(test.key)) return;
    this.#failure ??= { test: test?.key, message: this.#describe(error) };
  }

  /** @param {string} message why the project's command would never end */
  hang(message) {
    const [tested] = this.#running;
    this.#failure ??= { test: tested?.test.key, message };
    this.#overruns++;
  }

  /**
   * @param {number} site
   * @param {number} slot
   * @param {unknown} value
   */
  see(site, slot, value) {
    const [tested, concurrent] = this.#running;
    this.#samples.see(site, slot, value, tested && !concurrent ? tested.test.key : null);
  }

  overrun() {
    this.hang('a loop did not end');
    if (this.#overruns > MOST_OVERRUNS) this.#abandon();
    throw new RangeError('polymut: a loop did not end');
  }

  /** @returns {Reply} */
  finish() {
    for (const { test } of this.#running) this.end(test);
    this.#tally();
    runtime.allow(Infinity);
    let guestTurns = 0;
    for (const { kind, number } of board.guestReports()) {
      if (kind === 'visit') count(this.#outside, number, 1);
      else guestTurns += number;
    }
    const { on, record, turns } = this.request;
    const tests = [...this.#tested.values()];
    const tallies = [this.#outside, ...tests];
    const hasLooped = this.#overruns > 0 || guestTurns > (turns ?? Infinity);
    return {
      outcome: hasLooped ? 'looped' : this.#failure ? 'failed' : 'passed',
      ran: tests.length,
      ...this.#failure,
      hit: on.map(([site]) => site).filter((site) => tallies.some(({ visits }) => visits.has(site))),
      entered: [...new Set(tallies.flatMap(({ visits }) => [...visits.keys()].filter(board.isEntry)))],
      samples: this.#samples.all,
      ...(record && {
        tests: tests.map(({ test, passed, nanos, turns, visits }) => {
          return { ...test, passed, micros: Number(nanos / 1000n), turns, reach: [...visits] };
        }),
        outside: [...this.#outside.visits],
        turns: tallies.reduce((sum, tally) => sum + tally.turns, guestTurns),
      }),
    };
  }

  /** Concurrent tests cannot be told apart, so each gets all that was reached while it ran. */
  #tally() {
    for (const tally of this.#running.size > 0 ? this.#running : [this.#outside]) {
      for (const site of visited) count(tally, site, runtime.visits[site]);
      tally.turns += runtime.turns() - talliedTurns;
    }
    for (const site of visited) runtime.visits[site] = 0;
    visited.length = 0;
    talliedTurns = runtime.turns();
  }

  /** @param {unknown} error */
  #describe(error) {
    const { message } = Object(error);
    const brief = typeof message === 'string' ? message : typeof error === 'string' ? error : inspect(error);
    if (!this.request.record) return brief.slice(0, 300);
    const { stack } = Object(error);
    return typeof stack !== 'string' ? brief : stack.includes(brief) ? stack : `${brief}\n${stack}`;
  }
}

exports.Trial = Trial;
