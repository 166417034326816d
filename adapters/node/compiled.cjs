// Compiles each module once for all loads in this process, so that a fresh load keeps the code that V8 optimised.
'use strict';

const Module = require('node:module');
const { dirname } = require('node:path');
const vm = require('node:vm');
const { internal } = require('./internal.cjs');

/** @import { Foreign } from './protocol.js' */

const PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname'];

/**
 * Remembers one result for each file, while its source stays the same.
 * @template Compiled
 * @returns {(file: string, source: string, compile: () => Compiled) => Compiled}
 */
function compileOnce() {
  /** @type {Map<string, { source: string, compiled: Compiled }>} */
  const cache = new Map();
  return (file, source, compile) => {
    const known = cache.get(file);
    if (known?.source === source) return known.compiled;
    const compiled = compile();
    cache.set(file, { source, compiled });
    return compiled;
  };
}

/**
 * @param {string} source
 * @param {string} filename
 * @returns {Function | undefined} none for what only Node's own loader can run: ES modules and `import()`
 */
function compileCommonJs(source, filename) {
  try {
    return /\bimport\s*\(/.test(source) ? undefined : vm.compileFunction(source, PARAMETERS, { filename });
  } catch {
    return undefined;
  }
}

/** Require hooks reach this too, since they end by calling the prototype's `_compile`. */
function reuseCommonJs() {
  const makeRequire = internal('modules/helpers')?.makeRequireFunction;
  // Node finds a module's source map as it compiles it.
  if (!makeRequire || process.sourceMapsEnabled) return;
  /** @type {Foreign} */
  const prototype = Module.prototype;
  const { _compile: own } = prototype;
  const once = compileOnce();
  /** Tools such as rewire change what a module is wrapped in. */
  const wrapping = () => Module.wrap('');
  const usual = wrapping();
  prototype._compile = function (/** @type {string} */ source, /** @type {string} */ file, /** @type {string} */ kind) {
    const isUsual = (kind ?? 'commonjs') === 'commonjs' && wrapping() === usual;
    const body = isUsual && once(file, source, () => compileCommonJs(source, file));
    if (typeof body !== 'function') return own.apply(this, arguments);
    return body.call(this.exports, this.exports, makeRequire(this), this, file, dirname(file));
  };
}

/** Vitest runs each module's text as a script whose value is the module's function. */
function reuseViteModules() {
  const { runInThisContext } = vm;
  const once = compileOnce();
  vm.runInThisContext = (/** @type {string} */ source, /** @type {Foreign} */ options) => {
    const run = () => runInThisContext(source, options);
    return source.startsWith("'use strict';async (") ? once(options.filename, source, run) : run();
  };
}

module.exports = { compileOnce, reuseCommonJs, reuseViteModules };
