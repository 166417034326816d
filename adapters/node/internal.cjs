// Node's own modules, for what no public API does. Workers start with `--expose-internals`.
'use strict';

/** @import { Foreign } from './protocol.js' */

/**
 * @param {string} name
 * @returns {Foreign} undefined where this version of Node has none, which only costs speed
 */
function internal(name) {
  try {
    return require(`internal/${name}`);
  } catch {
    return undefined;
  }
}

module.exports = { internal };
