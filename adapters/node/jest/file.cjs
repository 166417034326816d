// Loads a test file as jest does, in a context of its own, and holds it just before its tests would run.
'use strict';

const { holdTests } = require('./circus.cjs');

/** @import { Foreign, Loaded } from '../protocol.js' */

/** What the file being loaded does in place of jest-circus. @type {(...parameters: Foreign[]) => Promise<unknown>} */
let framework;

/** Each project's config, with this module as its `testRunner`. @type {WeakMap<Foreign, Foreign>} */
const redirected = new WeakMap();

/** The text of installed files, which jest would read again for each test file. @type {Map<string, string>} */
const installedTexts = new Map();

/** @param {Foreign} runtime */
function shareInstalledTexts(runtime) {
  /** @type {Map<string, string>} */
  const texts = runtime._cacheFS ?? runtime.fileCache?.strings ?? new Map();
  const [get, set] = [texts.get.bind(texts), texts.set.bind(texts)];
  texts.get = (path) => get(path) ?? installedTexts.get(path);
  texts.set = (path, text) => {
    if (path.includes('/node_modules/')) installedTexts.set(path, text);
    return set(path, text);
  };
}

/**
 * Has circus stop once the file has declared its tests.
 * @param {Foreign} environment
 * @param {Foreign} runtime
 * @param {(run: () => Promise<unknown>) => Promise<unknown>} hold is given what would run them
 */
function intercept({ global }, runtime, hold) {
  const { requireInternalModule } = runtime;
  runtime.requireInternalModule = (/** @type {string} */ path) => {
    delete runtime.requireInternalModule;
    // Circus keeps the timers that it finds. With Node's, rather than jsdom's, its deadlines are seen.
    const own = { setTimeout: global.setTimeout, clearTimeout: global.clearTimeout };
    Object.assign(global, { setTimeout, clearTimeout });
    const circus = requireInternalModule.call(runtime, path);
    Object.assign(global, own);
    const run = circus.runAndTransformResultsToJestFormat;
    return { ...circus, runAndTransformResultsToJestFormat: (/** @type {Foreign} */ given) => hold(() => run(given)) };
  };
}

/**
 * @param {Foreign} file
 * @param {(file: Foreign) => Promise<unknown>} runFile jest's own way with one file
 * @returns {Promise<Loaded>}
 */
function loadFile({ path, context }, runFile) {
  const { config } = context;
  if (!redirected.has(config)) redirected.set(config, { ...config, testRunner: __filename });
  return new Promise((resolve, reject) => {
    framework = (settings, _, environment, runtime, ...rest) => {
      const circus = require(config.testRunner);
      shareInstalledTexts(runtime);
      const tests = holdTests(environment, path);
      intercept(environment, runtime, (run) => {
        return new Promise((_, abort) => {
          const discard = async () => {
            abort(new Error('discarded'));
            await ended;
          };
          resolve({ run: tests.runWith(run), setAside: () => true, discard });
        });
      });
      return (circus.default ?? circus)(settings, config, environment, runtime, ...rest.slice(0, 1)).finally(
        tests.release,
      );
    };
    const ended = runFile({ path, context: { ...context, config: redirected.get(config) } }).catch(reject);
  });
}

module.exports = Object.assign((/** @type {Foreign[]} */ ...parameters) => framework(...parameters), { loadFile });
