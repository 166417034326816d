// Records what vitest would send to the process of each test file, and starts none of them.
'use strict';

const childProcess = require('node:child_process');
const { EventEmitter } = require('node:events');
const { syncBuiltinESMExports } = require('node:module');
const { importDependency, major } = require('./package.cjs');

/** @import { Foreign } from '../protocol.js' */

/**
 * @typedef {object} Task
 * @property {Foreign} project
 * @property {string} kind the same for files that can share a process
 * @property {{ filepath: string }} file
 * @property {NodeJS.ProcessEnv} env
 * @property {string[]} execArgv
 * @property {Foreign[]} opening the messages that start its process
 */

/** @type {Record<string, string>} */
const ANSWERS = { start: 'started', run: 'testfileFinished', stop: 'stopped' };

/** Stands in for a child process that passes every test at once. */
class Absent extends EventEmitter {
  /** @type {Foreign[]} */
  messages = [];
  exitCode = 0;

  /** @param {Foreign} message */
  send(message) {
    this.messages.push(message);
    const type = ANSWERS[message.type];
    if (type) process.nextTick(() => this.emit('message', { type, __vitest_worker_response__: true }));
  }

  kill() {
    process.nextTick(() => this.emit('exit'));
  }

  ref() {}

  unref() {}
}

/**
 * @param {Foreign} vitest
 * @returns {Promise<() => Task[]>} ends the recording
 */
async function recordTasks(vitest) {
  /** @type {Task[]} */
  const tasks = [];
  /**
   * @param {Foreign} options
   * @param {Foreign} context
   * @param {Foreign[]} opening
   */
  const record = ({ env, execArgv }, { config, environment, files: [file] }, opening) => {
    const project = vitest.projects.find((/** @type {Foreign} */ { name }) => name === (config.name ?? ''));
    tasks.push({ project, kind: JSON.stringify([project.name, environment]), file, env, execArgv, opening });
  };

  const { fork } = childProcess;
  /** @param {Foreign[]} parameters */
  const forkNoWorker = (...parameters) => {
    if (!/\/(workers\/forks|entry\/process)\.js$/.test(parameters[0])) return Reflect.apply(fork, null, parameters);
    const child = new Absent();
    return child.on('message', ({ type }) => {
      const [start, run] = child.messages;
      if (type === ANSWERS.run) record(parameters[2], { ...start.context, ...run.context }, [start, run]);
    });
  };
  /** @param {Function} replacement */
  const setFork = (replacement) => {
    Object.assign(childProcess, { fork: replacement });
    syncBuiltinESMExports();
  };
  setFork(forkNoWorker);

  if (major < 4) {
    const { Tinypool } = await importDependency('tinypool');
    Tinypool.prototype.run = async function (/** @type {Foreign} */ context) {
      record(this.options, context, [context]);
    };
  }
  return () => {
    setFork(fork);
    return tasks;
  };
}

module.exports = { recordTasks };
