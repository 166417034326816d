// What probes see: each distinct evaluation of an expression, as docs/protocol.md spells it.
'use strict';

/** @import { Sample, Value } from './protocol.js' */

/** Past this many at one site, only booleans are told. */
const MOST_SAMPLES = 200;
const RESULT = 2;

/**
 * @param {unknown} value
 * @returns {Value}
 */
function describe(value) {
  if (typeof value === 'boolean') return value;
  if (typeof value === 'number') return Math.abs(value) < 2 ** 53 ? value : 'opaque';
  return value === undefined ? 'null' : value ? 'truthy' : 'falsy';
}

class Samples {
  /** @type {Map<number, { operands: Value[], told: Set<string> }>} */
  #sites = new Map();
  /** @type {Sample[]} */
  all = [];

  /**
   * @param {number} site
   * @param {number} slot
   * @param {unknown} value
   * @param {string | null} test
   */
  see(site, slot, value, test) {
    const own = this.#sites.get(site) ?? { operands: [], told: new Set() };
    this.#sites.set(site, own);
    own.operands[slot] = describe(value);
    if (slot !== RESULT) return;
    let [left = 'opaque', right = 'opaque', result] = own.operands.splice(0);
    if (own.told.size >= MOST_SAMPLES && !own.told.has(`${left} ${right} ${result}`)) {
      [left, right, result] = ['opaque', 'opaque', typeof result === 'number' ? 'opaque' : result];
    }
    const known = own.told.size;
    if (own.told.add(`${left} ${right} ${result}`).size > known) this.all.push([site, test, left, right, result]);
  }
}

module.exports = { Samples };
