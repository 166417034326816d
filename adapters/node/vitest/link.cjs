// The tester's line to its host. It answers vitest's reports itself, and remembers what the host has transformed.
'use strict';

const { statSync } = require('node:fs');
const v8 = require('node:v8');
const { major } = require('./package.cjs');

/** @import { Foreign } from '../protocol.js' */

/** The calls whose answer vitest needs. The rest only feed its reporters. */
const QUESTIONS = /^(fetch|resolve|resolveId|resolveSnapshotPath|transform)$/;

const { stringify } = JSON;
const send = /** @type {(message: object) => void} */ (process.send).bind(process);
const channel = /** @type {Foreign} */ (process.channel);
/** @type {NodeJS.EventEmitter} */
const emitter = process;
const emit = emitter.emit.bind(process);

/** @type {Map<number, { resolve(result: Foreign): void, reject(error: unknown): void }>} */
const waiting = new Map();
/** @type {Map<string, Promise<Foreign>>} */
const answers = new Map();
/** When each file that the host has transformed was last written. @type {Map<string, number | undefined>} */
const times = new Map();
let calls = 0;

/** @param {string} path */
const timeOf = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs;

/**
 * The line holds the process open only while an answer is due, so that an idle test is seen as such.
 * @param {number} id
 * @returns {Promise<Foreign>}
 */
function answerTo(id) {
  channel.ref();
  return new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
}

/** @param {Foreign} message */
function hearHost(message) {
  const { id = 0, result = message.id ? undefined : message, error } = message;
  const call = waiting.get(id);
  waiting.delete(id);
  if (waiting.size === 0) channel.unref();
  if (error) call?.reject(Object.assign(new Error(), error));
  else call?.resolve(result);
}

/**
 * @param {string} method
 * @param {unknown[]} parameters
 */
function callHost(method, ...parameters) {
  send({ id: ++calls, method, parameters });
  return answerTo(calls);
}

/**
 * @param {string} method
 * @param {unknown[]} parameters
 */
async function recall(method, parameters) {
  const key = stringify([method, parameters]);
  const answer = await (answers.get(key) ?? callHost(method, ...parameters));
  // What is missing now may be written later.
  if (!answer || answers.has(key)) return answer;
  answers.set(key, answer);
  const file = answer.file ?? answer.id;
  if (method === 'fetch' && typeof file === 'string' && /^\/[^\0]*$/.test(file)) times.set(file, timeOf(file));
  return answer;
}

/** @param {string} path */
function forget(path) {
  answers.clear();
  times.delete(path);
  return callHost('forget', path);
}

/** The transformed files that tests have rewritten since. */
function rewrittenFiles() {
  return [...times].filter(([path, time]) => time !== timeOf(path)).map(([path]) => path);
}

/**
 * Takes the place of vitest's main process.
 * @param {(error: unknown) => void} onUnhandledError
 * @returns {Promise<Foreign>} the host's first message
 */
function connect(onUnhandledError) {
  /** @param {Foreign} sent */
  const hearVitest = async (sent) => {
    const message = Buffer.isBuffer(sent) ? v8.deserialize(sent) : sent;
    if (message?.__vitest_worker_response__) return emit(`vitest:${message.type}`, message);
    if (message?.t !== 'q') return undefined;
    const { m: method, a: parameters, i: id } = message;
    if (method === 'onUnhandledError') onUnhandledError(parameters[0]);
    const answer = QUESTIONS.test(method) ? recall(method, parameters) : Promise.resolve(undefined);
    const reply = {
      t: 's',
      i: id,
      ...(await answer.then(
        (r) => ({ r: r && copy(r) }),
        (e) => ({ e }),
      )),
    };
    return emit('message', major < 4 ? v8.serialize(reply) : reply);
  };
  process.send = (/** @type {unknown} */ message) => Boolean(hearVitest(message));
  emitter.on('message', (message) => ('opening' in message || 'id' in message) && hearHost(message));
  return answerTo(0);
}

/**
 * Vitest writes into the answers that it gets.
 * @param {Foreign} answer
 */
function copy(answer) {
  return typeof answer === 'object' ? { ...answer } : answer;
}

module.exports = { callHost, connect, forget, rewrittenFiles };
