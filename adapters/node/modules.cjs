// Node's caches of CommonJS and ES modules, from which all that tests loaded is dropped, dependencies too.
'use strict';

const { fileURLToPath } = require('node:url');
const { internal } = require('./internal.cjs');

/** Native addons cannot load twice. A runner or a compiler that loads a part of itself late holds no test's state. */
const KEPT = /\.node$|\/node_modules\/(@?vitest|vite|vite-node|mocha|ts-node|tsx|@babel\/(?!runtime)[^/]+)\//;

/** @type {Map<string, unknown> | undefined} */
const imported = internal('modules/esm/loader')?.getOrInitializeCascadedLoader?.().loadCache;

class Modules {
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

module.exports = { Modules, loadedFiles };
