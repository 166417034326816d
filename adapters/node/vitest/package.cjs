// The project's own vitest, whose parts move between major versions.
'use strict';

const { readFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { requireAsRunner, script } = require('../launch.cjs');

/** @import { Foreign } from '../protocol.js' */

const dist = join(dirname(script), 'dist');
const [major, minor] = requireAsRunner('./package.json').version.split('.').map(Number);

/**
 * @param {string} path
 * @returns {Promise<Foreign>}
 */
const importFile = (path) => import(pathToFileURL(path).href);

/** @param {string} name a file of its `dist` folder */
const importVitest = (name) => importFile(join(dist, `${name}.js`));

/** @param {string} name one of its dependencies */
const importDependency = (name) => importFile(requireAsRunner.resolve(name));

/** Vitest 5 keeps this function in one of the chunks that its worker imports. */
async function importStartTests() {
  if (major < 5) return (await importDependency('@vitest/runner')).startTests;
  const chunks = readFileSync(join(dist, 'workers/forks.js'), 'utf8').matchAll(/'\.\.\/(chunks\/.*)\.js'/g);
  const modules = await Promise.all([...chunks].map(([, name]) => importVitest(name)));
  return modules.flatMap(Object.values).find((value) => typeof value === 'function' && value.name === 'startTests');
}

/** Vitest 3 reads and keeps its worker's state as it loads, which is before the worker has made one. */
function standInForState() {
  /** @type {Foreign} */
  const holder = globalThis;
  const early = { environment: {} };
  /** @type {Foreign} */
  const standIn = new Proxy(early, {
    get: (_, key) => Reflect.get(holder.__vitest_worker__ === standIn ? early : holder.__vitest_worker__, key),
  });
  holder.__vitest_worker__ = standIn;
}

/** What runs tests inside a worker. */
async function importRuntime() {
  const isOlder = major < 4 || (major === 4 && minor === 0);
  if (major < 4) standInForState();
  const { vi, TestRunner } = await importVitest('index');
  return {
    vi,
    TestRunner: isOlder ? (await importVitest('runners')).VitestTestRunner : TestRunner,
    environments: (await importVitest(isOlder ? 'environments' : 'runtime')).builtinEnvironments,
    startTests: await importStartTests(),
  };
}

module.exports = { dist, importDependency, importRuntime, importVitest, major };
