// Lets jest's command line read its config and find the files, and takes over where it would run them.
'use strict';

const { createRequire } = require('node:module');
const { join, relative } = require('node:path');
const { decline } = require('../board.cjs');
const { requireAsRunner, startRunner } = require('../launch.cjs');
const { globalsOf } = require('../runtime.cjs');
const session = require('../session.cjs');
const { loadFile } = require('./file.cjs');
const { shareCompiledCode } = require('./scripts.cjs');

/** @import { Foreign } from '../protocol.js' */

const requireAsCore = createRequire(requireAsRunner.resolve('@jest/core'));
const { default: TestRunner } = requireAsCore('jest-runner');
const { runTests } = TestRunner.prototype;

/**
 * A project's config for woven text, which has no types to check.
 * @param {Foreign} config
 */
function forWovenText(config) {
  const transform = config.transform.map((/** @type {Foreign[]} */ [pattern, path, options]) => {
    const checksTypes = /\/(ts-jest|jest-preset-angular)\//.test(path);
    return checksTypes ? [pattern, join(__dirname, 'ts-jest.cjs'), { path, options }] : [pattern, path, options];
  });
  return { ...config, transform, globals: { ...config.globals, ...globalsOf(Reflect.get(globalThis, '__polymut')()) } };
}

/**
 * @param {Foreign} original the runner that jest made
 * @param {Foreign[]} files
 * @param {Foreign} watcher
 */
function takeOver({ _globalConfig: settings, _context: context }, files, watcher) {
  if (settings.collectCoverage && Object.keys(settings.coverageThreshold ?? {}).length > 0) {
    return decline("jest's coverage thresholds can fail the command");
  }
  if (files.some((file) => !file.context.config.testRunner.includes('jest-circus'))) {
    return decline("jest's testRunner is not jest-circus");
  }
  const quiet = { ...settings, collectCoverage: false, updateSnapshot: 'none', silent: true };
  const contexts = [...new Set(files.map((file) => file.context))];
  contexts.sort((one, other) => nameOf(one).localeCompare(nameOf(other)));
  const configs = contexts.map(({ config }) => forWovenText(config));
  const units = new Map(
    files.map(({ path, context }) => {
      const project = contexts.indexOf(context);
      const unit = relative(process.cwd(), path) + (contexts.length > 1 ? ` (project ${project + 1})` : '');
      return [unit, { path, context: { ...context, config: configs[project] } }];
    }),
  );
  const isInBand = settings.runInBand || settings.maxWorkers <= 1 || files.length <= 1;

  /** @param {Foreign} file */
  const runFile = (file) => {
    return new Promise((resolve, reject) => {
      const runner = new TestRunner(quiet, context);
      runner.on('test-file-failure', (/** @type {unknown[]} */ [, error]) => reject(error));
      // Jest 27 takes three listeners before the options.
      runTests.call(runner, [file], watcher, ...Array(runTests.length - 3), { serial: true }).then(resolve, reject);
    });
  };
  return session.serve({
    units: [...units.keys()].sort(),
    lingers: isInBand && !settings.forceExit,
    exitsWithTests: isInBand,
    sharesRealm: false,
    inlinesEnums: true,
    load: (unit) => loadFile(units.get(unit), runFile),
  });
}

/** @param {Foreign} context */
function nameOf({ config }) {
  return [config.rootDir, config.displayName?.name, config.testEnvironment, config.testMatch].join();
}

TestRunner.prototype.runTests = function (/** @type {Foreign[]} */ files, /** @type {Foreign} */ watcher) {
  return takeOver(this, files, watcher);
};
process.argv.splice(3, 0, `--reporters=${join(__dirname, 'reporter.cjs')}`, '--ci');
session.prepare();
shareCompiledCode();
startRunner();
