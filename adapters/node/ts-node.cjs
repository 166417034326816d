// Finds out whether ts-node would check the types of the files that tests load.
'use strict';

const { readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { resolve } = require('node:path');
const { loadedFiles, loadedProjectFiles } = require('./modules.cjs');
const { noteChecker } = require('./typed.cjs');

/** @import { Foreign } from './protocol.js' */

/**
 * As a loader of ES modules it runs in another thread, so its config is read again here.
 * @returns {Foreign}
 */
function findService() {
  const preloaded = loadedProjectFiles().map((path) => readFileSync(path, 'utf8'));
  const flags = [...process.execArgv, process.env.NODE_OPTIONS, ...preloaded].join(' ');
  const isLoader = /ts-node\/esm(?!\/transpile-only)/.test(flags);
  const create = () => createRequire(resolve('package.json'))('ts-node').create();
  return Reflect.get(process, Symbol.for('ts-node.register.instance')) ?? (isLoader ? create() : undefined);
}

/** @returns {() => void} notes the files that have loaded so far */
function watchTypedFiles() {
  const service = findService();
  if (!service || service.options.transpileOnly || service.options.swc) return () => {};
  const note = noteChecker({
    compiler: service.compilerPath,
    options: service.config.options,
    roots: service.config.fileNames,
    ignored: (service.options.ignoreDiagnostics ?? []).map(Number),
  });
  return () => loadedFiles().forEach((path) => service.ignored(path) || note(path));
}

module.exports = { watchTypedFiles };
