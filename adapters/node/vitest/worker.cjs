// The host: vitest's own command line, whose Vite server transforms files for one tester process after another.
'use strict';

const { fork } = require('node:child_process');
const { once } = require('node:events');
const { join, relative } = require('node:path');
const board = require('../board.cjs');
const { ownFlags, startRunner } = require('../launch.cjs');
const { joinAsGuest } = require('../runtime.cjs');
const { putInPlace } = require('../splice.cjs');
const { importVitest } = require('./package.cjs');
const { recordTasks } = require('./tasks.cjs');

/** @import { Foreign } from '../protocol.js' */
/** @import { Task } from './tasks.cjs' */

const { notes } = board;
const POOLS = ['forks', 'threads', 'vmForks', 'vmThreads'];

/** Whether the config or a global set-up has run the project's code, which only a new host can load afresh. */
let hasRunWoven = false;
const firstReport = board.guestReportsEnd();

/** @param {Foreign} config */
function whyUnsupported({ browser, typecheck, runner, pool, poolMatchGlobs, coverage, experimental }) {
  if (browser?.enabled) return 'vitest runs these tests in a browser';
  if (typecheck?.enabled) return "vitest's typecheck is on";
  if (runner || !POOLS.includes(pool) || poolMatchGlobs?.length) return 'vitest has a custom runner or pool';
  if (coverage?.enabled && coverage.thresholds) return "vitest's coverage thresholds can fail the command";
  if (experimental?.viteModuleRunner === false) return "vitest's module runner is off";
  return undefined;
}

/**
 * Runs one tester to its end, answering its calls.
 * @param {Foreign} vitest
 * @param {Map<string, Task>} units
 */
async function hostTester(vitest, units) {
  const task = units.get(notes.pending.read()?.unit) ?? [...units.values()][0];
  const { createMethodsRPC } = await importVitest('node');
  const methods = {
    ...createMethodsRPC(task.project),
    forget: (/** @type {string} */ path) => vitest.invalidateFile(path),
    isIgnored: (/** @type {unknown} */ error) => vitest.config.onUnhandledError?.(error) === false,
  };
  const execArgv = [...ownFlags, ...task.execArgv];
  const tester = fork(join(__dirname, 'tester.cjs'), [process.argv[1]], {
    env: task.env,
    execArgv,
    serialization: 'advanced',
  });
  /** @param {object} message marked so that vitest 3 passes over it */
  const send = (message) => tester.send({ ...message, __tinypool_worker_message__: true }, () => {});
  tester.on('message', async (/** @type {Foreign} */ { id, method, parameters }) => {
    try {
      send({ id, result: await methods[method](...parameters) });
    } catch (error) {
      const { message, stack, code } = Object(error);
      send({ id, error: { message, stack, code } });
    }
  });
  send({
    opening: task.opening,
    units: [...units].map(([unit, { kind, file }]) => [unit, kind === task.kind ? file : undefined]),
    ignoresErrors: vitest.config.dangerouslyIgnoreUnhandledErrors,
    firstReport: hasRunWoven ? firstReport : undefined,
  });
  await once(tester, 'exit');
}

/**
 * @param {Foreign} vitest
 * @param {Task[]} tasks
 */
async function host(vitest, tasks) {
  /** @param {Task} task */
  const nameOf = ({ file, project }) => relative('.', file.filepath) + (project.name ? ` (${project.name})` : '');
  const units = new Map(tasks.map((task) => /** @type {const} */ ([nameOf(task), task])).sort());
  do await hostTester(vitest, units);
  while (!hasRunWoven && notes.restart.take());
  process.kill(process.pid, 'SIGKILL');
}

/**
 * Called by reporter.mjs before vitest looks for tests. Returns what is to follow its run.
 * @param {Foreign} vitest
 */
async function takeOver(vitest) {
  const configs = [vitest, ...vitest.projects].map(({ config }) => config);
  const reason = configs.map(whyUnsupported).find(Boolean);
  if (reason) await board.decline(reason);
  for (const config of configs) {
    Object.assign(config, { pool: 'forks', isolate: true, bail: 0 });
    Object.assign(config.poolOptions?.forks ?? {}, { isolate: true, singleFork: false });
    config.snapshotOptions.updateSnapshot = 'none';
    config.coverage.enabled = false;
  }
  // Dependencies lie outside the copy.
  for (const { vite } of vitest.projects) vite.config.server.fs.strict = false;
  const stopRecording = await recordTasks(vitest);
  return async () => {
    const tasks = stopRecording();
    if (tasks.length > 0) await host(vitest, tasks);
  };
}

function joinAsHost() {
  hasRunWoven = true;
  notes.isolated.write(true);
  return joinAsGuest();
}

const pending = notes.pending.read();
board.postSwitches(pending?.fresh ? pending.on : [], pending?.turns ?? null);
putInPlace(pending?.splice ?? null);
Object.defineProperties(globalThis, { __polymut: { value: joinAsHost }, __polymutTakeOver: { value: takeOver } });
process.argv.push(`--reporter=${join(__dirname, 'reporter.mjs')}`);
startRunner();
