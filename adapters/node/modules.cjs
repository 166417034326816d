// Node's caches of CommonJS and ES modules, from which all that tests loaded is dropped, dependencies too.
'use strict';

const Module = require('node:module');
const { resolve } = require('node:path');
const { fileURLToPath } = require('node:url');
const { internal } = require('./internal.cjs');

/** @import { Foreign } from './protocol.js' */

/** Native addons cannot load twice. A runner or a compiler that loads a part of itself late holds no test's state. */
const KEPT = /\.node$|\/node_modules\/(@?vitest|vite|vite-node|mocha|ts-node|tsx|@babel\/(?!runtime)[^/]+)\//;

const NOT_PROJECT_CODE = /\/node_modules\/|\.json$|(\/\.\w+rc|\.config)\.[cm]?js$/;

/** @type {Map<string, unknown> | undefined} */
const imported = internal('modules/esm/loader')?.getOrInitializeCascadedLoader?.().loadCache;

/**
 * Node remembers where each `require` led. If an `import` has since reserved that file, it takes the file for
 * part of a cycle and gives out empty exports.
 * @returns {() => void} makes it forget, as it does when it looks up a module that is gone
 */
function watchResolutions() {
  /** @type {Foreign} */
  const loader = Module;
  const { _load: load, prototype } = loader;
  const { require: own } = prototype;
  /** @type {[request: string, folder: string][]} */
  const made = [];
  prototype.require = function (/** @type {string} */ request) {
    made.push([request, this.path]);
    return own.call(this, request);
  };
  const stop = new Error('only looked up');
  return () => {
    const { _resolveFilename } = loader;
    loader._resolveFilename = () => {
      throw stop;
    };
    for (const [request, path] of made.splice(0)) {
      try {
        load(request, { path });
      } catch {
        // It has forgotten by now.
      }
    }
    Object.assign(loader, { _resolveFilename });
  };
}

class Modules {
  #forgetResolutions = watchResolutions();
  #required = new Set(Object.keys(require.cache));
  #imported = new Set(imported?.keys());
  /** Whether only a new process can load modules afresh. */
  isSpoiled = !imported;

  forgetNew() {
    for (const path of Object.keys(require.cache)) {
      if (this.#required.has(path) || KEPT.test(path)) continue;
      // A parent that stays would keep every earlier graph alive.
      require.cache[path]?.parent?.children?.splice(0);
      delete require.cache[path];
    }
    this.#forgetResolutions();
    for (const url of [...(imported?.keys() ?? [])]) {
      if (this.#imported.has(url) || url.startsWith('node:') || KEPT.test(url)) continue;
      Map.prototype.delete.call(imported, url);
    }
  }
}

/** The paths of all modules that are loaded. */
function loadedFiles() {
  const urls = [...(imported?.keys() ?? [])].filter((url) => url.startsWith('file:'));
  return [...Object.keys(require.cache), ...urls.map((url) => fileURLToPath(url))];
}

/** Those that are the project's own code. */
const loadedProjectFiles = () =>
  loadedFiles().filter((path) => !NOT_PROJECT_CODE.test(path) && !path.startsWith(__dirname));

/**
 * Whether preloads brought in project code beyond the named files, which then cannot load again.
 * @param {string[]} preloads
 */
function hasSetUpProjectCode(preloads) {
  return loadedProjectFiles().some((path) => !preloads.some((name) => path.startsWith(resolve(name))));
}

module.exports = { Modules, hasSetUpProjectCode, loadedFiles, loadedProjectFiles };
