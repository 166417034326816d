// Keeps what a require hook, such as ts-node's or Babel's, made of each file, so that fresh loads skip it.
'use strict';

const { statSync } = require('node:fs');

/** @import { Foreign } from './protocol.js' */

/** @returns {() => void} forgets it all, since one file's types can change another's code */
function cacheTranspiled() {
  /** @type {Map<string, { time: number, parameters: unknown[] }>} */
  const cache = new Map();
  for (const [extension, transpile] of Object.entries(require.extensions)) {
    if (!transpile || extension === '.json' || extension === '.node') continue;
    require.extensions[extension] = (/** @type {Foreign} */ module, path) => {
      const [known, time] = [cache.get(path), statSync(path).mtimeMs];
      if (known?.time === time) return module._compile(...known.parameters);
      const compile = module._compile;
      module._compile = (/** @type {unknown[]} */ ...parameters) => {
        cache.set(path, { time, parameters });
        return compile.apply(module, parameters);
      };
      return transpile(module, path);
    };
  }
  return () => cache.clear();
}

module.exports = { cacheTranspiled };
