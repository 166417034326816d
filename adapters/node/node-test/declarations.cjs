// The suites, tests and hooks that a file has declared, which can be declared again without running the file.
'use strict';

const { facade } = require('./harness.cjs');

/** @import { Foreign, Request } from '../protocol.js' */

/**
 * @typedef {object} Declaration
 * @property {string} kind the function of `node:test` that makes it
 * @property {Function} body
 * @property {Foreign} options
 * @property {number} position among the declarations of its parent
 * @property {Declaration[]} members
 */

/** Holds the declaration in the options of a test that is declared again. */
const REPEATED = Symbol('repeated');

/** @param {Foreign} test */
const isSuite = (test) => test.reportedType === 'suite';
/** @param {Foreign} test */
const isRoot = (test) => test.name === '<root>';
/** @param {Declaration} declaration */
const isHook = ({ kind }) => kind !== 'suite' && kind !== 'test';

class Declarations {
  /** @type {Declaration[]} */
  #top = [];
  /** By suite, which gets its members before its own declaration returns. @type {WeakMap<Foreign, Declaration[]>} */
  #members = new WeakMap();
  /** @type {WeakMap<Foreign, number>} */
  #positions = new WeakMap();
  #isComplete = false;

  /**
   * Subtests and a test's own hooks are left out: its body makes them anew.
   * @param {Foreign} parent
   */
  #membersOf(parent) {
    if (isRoot(parent)) return this.#top;
    if (!isSuite(parent)) return undefined;
    if (!this.#members.has(parent)) this.#members.set(parent, []);
    return this.#members.get(parent);
  }

  /**
   * @param {Foreign} test
   * @param {Foreign[]} parameters of its declaration: a name, options and a body, each optional, and overrides
   */
  addTest(test, parameters) {
    const siblings = this.#membersOf(test.parent);
    if (!siblings) return;
    const given = parameters.slice(0, 2).find((parameter) => parameter && typeof parameter === 'object');
    const position = given?.[REPEATED]?.position ?? siblings.length;
    this.#positions.set(test, position);
    if (this.#isComplete) return;
    const options = { ...given, ...parameters[3], name: test.name };
    const kind = isSuite(test) ? 'suite' : 'test';
    siblings.push({ kind, body: test.fn, options, position, members: this.#membersOf(test) ?? [] });
  }

  /**
   * @param {Foreign} parent
   * @param {string} kind
   * @param {Function} body
   * @param {Foreign} options
   */
  addHook(parent, kind, body, { signal, timeout } = {}) {
    if (this.#isComplete) return;
    this.#membersOf(parent)?.push({ kind, body, options: { signal, timeout }, position: -1, members: [] });
  }

  /**
   * A key is a position, since names repeat and can hold paths or random values.
   * @param {Foreign} test
   * @returns {string | undefined} none for a hook or a subtest
   */
  keyOf(test) {
    const position = this.#positions.get(test);
    if (position === undefined) return undefined;
    if (isRoot(test.parent)) return String(position);
    const outer = this.keyOf(test.parent);
    return outer && `${outer}.${position}`;
  }

  /**
   * Declares what a request asks for, in its order. Nothing moves past a hook, whose place decides what inherits it.
   * @param {Request} request
   */
  repeat({ tests, reverse }) {
    this.#isComplete = true;
    const ranks = tests && ranksOf(tests);
    /**
     * @param {Declaration[]} members
     * @param {string} prefix
     */
    const declareAll = (members, prefix) => {
      /** @param {Declaration} member */
      const rank = ({ position }) => (ranks ? (ranks.get(prefix + position) ?? NaN) : reverse ? -position : position);
      /** @type {Declaration[]} */
      const waiting = [];
      const flush = () => {
        for (const member of waiting.splice(0).sort((one, other) => rank(one) - rank(other))) {
          const { kind, body, options, position, members } = member;
          const run = kind === 'suite' ? () => declareAll(members, `${prefix}${position}.`) : body;
          facade[kind]({ ...options, fn: run, [REPEATED]: member }, run);
        }
      };
      for (const member of members) {
        if (isHook(member)) {
          flush();
          facade[member.kind](member.body, member.options);
        } else if (!Number.isNaN(rank(member))) {
          waiting.push(member);
        }
      }
      flush();
    };
    declareAll(this.#top, '');
  }
}

/**
 * @param {string[]} keys
 * @returns {Map<string, number>} for each of these tests and the suites around them, its first place in the list
 */
function ranksOf(keys) {
  const ranks = new Map();
  keys.forEach((key, rank) => {
    for (const { index } of `${key}.`.matchAll(/\./g)) {
      if (!ranks.has(key.slice(0, index))) ranks.set(key.slice(0, index), rank);
    }
  });
  return ranks;
}

exports.Declarations = Declarations;
exports.isRoot = isRoot;
exports.isSuite = isSuite;
exports.ranksOf = ranksOf;
