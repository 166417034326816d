// Lets mocha's command line read its config and find the files, and takes over where it would load them.
'use strict';

const childProcess = require('node:child_process');
const { syncBuiltinESMExports } = require('node:module');
const { dirname, join } = require('node:path');
const { decline, notes } = require('../board.cjs');
const { ownFlags, requireAsRunner, script, startRunner } = require('../launch.cjs');
const { hasSetUpProjectCode } = require('../modules.cjs');
const session = require('../session.cjs');
const { cacheTranspiled } = require('../transpiled.cjs');
const { watchTypedFiles } = require('../ts-node.cjs');
const { loadSuite } = require('./suite.cjs');

/** @import { Foreign } from '../protocol.js' */

const home = script.replace(/\/(bin|lib\/cli)\/[^/]+$/, '');
const { spawn } = childProcess;

/**
 * Given flags for Node, mocha starts itself again. The worker goes with it.
 * @param {string} program
 * @param {string[]} words
 * @param {object} options
 */
function spawnWithWorker(program, words, options) {
  const at = words.findIndex((word) => dirname(word) === join(home, 'lib/cli'));
  if (at < 0) return spawn(program, words, options);
  return spawn(program, [...ownFlags, ...words.slice(0, at), __filename, ...words.slice(at)], options);
}

/** @param {Function} replacement */
function setSpawn(replacement) {
  Object.assign(childProcess, { spawn: replacement });
  syncBuiltinESMExports();
}

/** @param {Foreign} mocha as the command line configured it */
function takeOver(mocha) {
  const { options } = mocha;
  setSpawn(spawn);
  const unsupported = ['delay', 'watch', 'dryRun', 'passOnFailingTestSuite'].find((name) => options[name]);
  if (unsupported) return decline(`mocha's option ${unsupported} is set`);
  if (hasSetUpProjectCode(options.require ?? [])) notes.isolated.write(true);
  const noteTypedFiles = watchTypedFiles();
  return session.serve({
    units: ['mocha'],
    lingers: !options.exit,
    exitsWithTests: true,
    sharesRealm: true,
    inlinesEnums: true,
    endsWhenIdle: true,
    async load() {
      const suite = await loadSuite(Mocha, options, mocha.files);
      return { run: (trial) => suite.run(trial).then(() => void (trial.request.record && noteTypedFiles())) };
    },
    forget: cacheTranspiled(),
  });
}

session.prepare();
const exported = requireAsRunner(home);
const Mocha = exported.default ?? exported;
const { loadFilesAsync, run } = Mocha.prototype;

// In parallel mode mocha runs without loading first.
Mocha.prototype.loadFilesAsync = Mocha.prototype.run = function () {
  Object.assign(Mocha.prototype, { loadFilesAsync, run });
  return takeOver(this);
};
setSpawn(spawnWithWorker);
startRunner();
