// The tester: starts as vitest's process for one test file would, and takes over where that would load the file.
'use strict';

const { once } = require('node:events');
const { join } = require('node:path');
const board = require('../board.cjs');
const { reuseViteModules } = require('../compiled.cjs');
const session = require('../session.cjs');
const { Files } = require('./files.cjs');
const link = require('./link.cjs');
const { dist, importRuntime, importVitest, major } = require('./package.cjs');
const { Dom, Realm } = require('./realm.cjs');

/** @import { Driver, Foreign } from '../protocol.js' */

/** @type {NodeJS.EventEmitter} */
const emitter = process;
/** Errors that no test caught, for the project's config to judge. @type {unknown[]} */
const unhandled = [];

/**
 * @param {Foreign[]} opening
 * @returns {Promise<never>}
 */
async function startVitest([first, second]) {
  if (major < 4) {
    await (await importVitest('worker')).run(first);
  } else {
    await importVitest('workers/forks');
    const started = once(emitter, 'vitest:started');
    emitter.emit('message', first);
    const [{ error }] = await started;
    if (error) throw new Error(error.message);
    emitter.emit('message', second);
    await once(emitter, 'vitest:testfileFinished');
  }
  throw new Error('vitest ended before it loaded a test');
}

/**
 * @param {Foreign} settings from the host
 * @returns {Promise<Driver>}
 */
async function drive({ opening, units, ignoresErrors }) {
  const { vi, TestRunner, environments, startTests } = await importRuntime();
  const dom = new Dom(environments);
  /** @type {(() => Promise<void>)[]} */
  const workerFixtures = [];
  const runner = await new Promise((resolve, reject) => {
    TestRunner.prototype.onCleanupWorkerContext = (/** @type {Foreign} */ end) => workerFixtures.push(end);
    TestRunner.prototype.onBeforeCollect = function () {
      resolve(this);
      return new Promise(() => {});
    };
    startVitest(opening).catch(reject);
  });
  const { name } = Reflect.get(globalThis, '__vitest_worker__').environment;
  if (name !== 'node' && !dom.renew) board.notes.isolated.write(true);

  const [files, realm, specifications] = [new Files(runner, startTests), new Realm(vi), new Map(units)];
  /** @param {string} path */
  const forget = (path) => {
    realm.forget(path);
    return link.forget(path);
  };
  return {
    units: [...specifications.keys()],
    lingers: false,
    exitsWithTests: false,
    sharesRealm: true,
    serves: (unit) => specifications.get(unit) !== undefined,
    renew: dom.renew,
    forget,
    async lateError() {
      for (const error of unhandled.splice(0)) {
        if (!ignoresErrors && !(await link.callHost('isIgnored', error))) return error;
      }
      return undefined;
    },
    async load(unit) {
      for (const path of link.rewrittenFiles()) await forget(path);
      realm.enter(specifications.get(unit).filepath);
      const discard = async () => {
        for (const end of workerFixtures) await end().catch(() => {});
        realm.reset();
      };
      const run = await files.collect(specifications.get(unit)).catch(async (error) => {
        await discard();
        throw error;
      });
      /** @type {(() => void) | undefined} */
      let restore;
      return {
        run,
        setAside() {
          if (dom.renew || !realm.isPortable) return false;
          restore = realm.save();
          realm.reset();
          return true;
        },
        resume() {
          restore?.();
          restore = undefined;
        },
        discard: async () => (restore ? undefined : discard()),
      };
    },
  };
}

async function main() {
  const settings = await link.connect((error) => unhandled.push(error));
  if (settings.firstReport !== undefined) board.rewindGuestReports(settings.firstReport);
  reuseViteModules();
  process.argv.splice(1, 2, join(dist, 'workers/forks.js'));
  // The host may still hold what the last tester made of a spliced file.
  for (const { path } of session.prepare()) await link.forget(path);
  await session.serve(await drive(settings));
}

main().catch((error) => board.decline(`vitest's worker did not start: ${error.stack}`));
