// The worker's pipes to the engine, and the files through which its processes talk to each other.
'use strict';

// Taken now, since tests replace them.
const {
  existsSync,
  fstatSync,
  openSync,
  readFileSync,
  readSync,
  rmSync,
  writeFileSync,
  writeSync,
} = require('node:fs');
const { join } = require('node:path');
const { parse, stringify } = JSON;

/** @import { Reply, Request } from './protocol.js' */

const BOARD = String(process.env.POLYMUT_BOARD);
const SITES = Number(process.env.POLYMUT_SITES);
const FIRST_ENTRY = Number(process.env.POLYMUT_ENTRIES);

/** @param {number} site */
const isEntry = (site) => site >= FIRST_ENTRY;

/** @param {string} name */
const place = (name) => join(BOARD, 'node', name);

const requests = openSync(join(BOARD, 'requests'), 'r');
const replies = openSync(join(BOARD, 'replies'), 'w');
const guests = openSync(place('guests'), 'a+');
const switches = openSync(place('switches'), existsSync(place('switches')) ? 'r+' : 'w');
const chunk = Buffer.alloc(1 << 16);
let switchesLength = fstatSync(switches).size;
let guestsRead = fstatSync(guests).size;

/** @param {object} message */
function send(message) {
  // A lone surrogate in a test's name is not valid JSON to the engine.
  const line = stringify(message).replace(/\\\\|\\ud[89a-f]../g, (found) => (found.length > 2 ? '?' : found));
  writeFileSync(replies, `${line}\n`);
}

/** A value that outlives this process, though not the worker. */
class Note {
  /** @param {string} name */
  constructor(name) {
    this.path = place(name);
  }

  read() {
    return existsSync(this.path) ? parse(readFileSync(this.path, 'utf8')) : undefined;
  }

  /** @param {unknown} value */
  write(value) {
    writeFileSync(this.path, stringify(value));
  }

  take() {
    const value = this.read();
    rmSync(this.path, { force: true });
    return value;
  }
}

const notes = {
  greeted: new Note('greeted'),
  /** Asks supervise.sh for a new process. */
  restart: new Note('restart'),
  /** The request that the new process is to answer. */
  pending: new Note('pending'),
  /** Present once only a new process can load a unit afresh. */
  isolated: new Note('isolated'),
  /** The unit that failed for what an earlier load may have left, until it passes after another. */
  suspect: new Note('suspect'),
  /** The test files, as one process has found them for the next. */
  files: new Note('files'),
  /** The splice that is in place, and the text that it replaced. */
  spliced: new Note('spliced'),
};

/** @param {{ units: string[] } | { unsupported: string }} greeting */
function greet(greeting) {
  if (notes.greeted.read()) return;
  notes.greeted.write(true);
  send(greeting);
}

/**
 * Ends a worker that cannot stand in for the project's command.
 * @param {string} reason
 * @returns {Promise<never>}
 */
function decline(reason) {
  greet({ unsupported: reason });
  process.kill(process.pid, 'SIGKILL');
  return new Promise(() => {});
}

/**
 * Blocks, so that nothing which a test left behind runs between requests.
 * @returns {Request}
 */
function nextRequest() {
  const parts = [];
  do {
    const length = readSync(requests, chunk);
    if (length === 0) process.kill(process.pid, 'SIGKILL');
    parts.push(Buffer.from(chunk.subarray(0, length)));
  } while (parts[parts.length - 1].at(-1) !== 10);
  return parse(Buffer.concat(parts).toString());
}

/** @param {Reply} message */
const reply = (message) => send(message);

/**
 * Sets the switches for guests that start from now on.
 * @param {Request['on']} on
 * @param {number | null} turns
 */
function postSwitches(on, turns) {
  const text = stringify({ sites: SITES, on, turns }).padEnd(switchesLength);
  switchesLength = writeSync(switches, text, 0);
}

/** What guests have reported since the last call, as pairs of `visit` and a site, or `turns` and a count. */
function guestReports() {
  let text = '';
  for (let length; (length = readSync(guests, chunk, 0, chunk.length, guestsRead)) > 0; guestsRead += length) {
    text += chunk.toString('latin1', 0, length);
  }
  return [...text.matchAll(/(\w+) (\d+)\n/g)].map(([, kind, number]) => ({ kind, number: Number(number) }));
}

const guestReportsEnd = () => guestsRead;

/** @param {number} end an earlier `guestReportsEnd`, of any process, at which the next reports begin */
function rewindGuestReports(end) {
  guestsRead = end;
}

module.exports = {
  SITES,
  decline,
  greet,
  guestReports,
  guestReportsEnd,
  isEntry,
  nextRequest,
  notes,
  postSwitches,
  reply,
  rewindGuestReports,
};
