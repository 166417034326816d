// Stands in for ts-jest as a transform: the same code, but with the checking of types left to typecheck.cjs.
'use strict';

const { createRequire } = require('node:module');
const { noteChecker } = require('../typed.cjs');

/** @import { Foreign } from '../protocol.js' */

/**
 * @param {string} path the project's transform
 * @param {Foreign} options
 * @param {Foreign} config jest's
 * @returns {(path: string) => void}
 */
function noteChecked(path, options, config) {
  const requireAsTransform = createRequire(path);
  const globals = { 'ts-jest': { ...config.globals['ts-jest'], ...options } };
  const settings = new (requireAsTransform('ts-jest').ConfigSet)({ ...config, globals });
  const { throws, ignoreCodes } = settings._diagnostics;
  if (settings.isolatedModules || !throws) return () => {};
  const note = noteChecker({
    compiler: requireAsTransform.resolve(options?.compiler ?? 'typescript'),
    options: settings.parsedTsConfig.options,
    roots: settings.parsedTsConfig.fileNames.filter((/** @type {string} */ file) => !settings.isTestFile(file)),
    ignored: ignoreCodes,
  });
  return (file) => settings.shouldReportDiagnostics(file) && note(file);
}

/** @param {{ path: string, options: Foreign }} own the project's entry for its transform */
function createTransformer({ path, options }) {
  const exported = require(path);
  const transformer = (exported.default ?? exported).createTransformer({ ...options, diagnostics: false });
  const { getCacheKey } = transformer;
  /** @type {((path: string) => void) | undefined} */
  let note;
  transformer.getCacheKey = (/** @type {string} */ text, /** @type {string} */ file, /** @type {Foreign} */ given) => {
    (note ??= noteChecked(path, options, given.config))(file);
    return getCacheKey.call(transformer, text, file, given);
  };
  return transformer;
}

module.exports = { createTransformer };
