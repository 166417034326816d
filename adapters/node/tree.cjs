// A runner's tree of suites and tests, which is pruned and ordered for each request.
'use strict';

/** @import { Foreign, Request, Test } from './protocol.js' */

/**
 * @typedef {object} Shape
 * @property {string[]} lists the properties in which a suite holds its children
 * @property {string} title the property that holds a node's own name
 * @property {(node: Foreign) => string | undefined} fileOf
 */
/** @typedef {{ node: Foreign, list: string, parent: Place | undefined }} Place */

class TestTree {
  #shape;
  #root;
  /** Each suite's children as they were declared. @type {Map<Foreign, Record<string, Foreign[]>>} */
  #declared = new Map();
  /** @type {Map<string, Place>} */
  #places = new Map();
  /** @type {Map<Foreign, Test>} */
  #tests = new Map();

  /**
   * @param {Foreign} root
   * @param {Shape} shape
   */
  constructor(root, shape) {
    this.#root = root;
    this.#shape = shape;
    this.#index({ node: root, list: '', parent: undefined }, [], []);
  }

  /** @param {Foreign} node */
  testOf(node) {
    return this.#tests.get(node);
  }

  /**
   * Leaves in the tree only what a request asks for, in its order.
   * @param {Request} request
   * @returns {Foreign[]} the suites and tests that are left
   */
  arrange({ tests, reverse }) {
    if (!tests) {
      for (const [suite, lists] of this.#declared) {
        for (const [list, nodes] of Object.entries(lists)) suite[list] = reverse ? [...nodes].reverse() : [...nodes];
      }
      return [...this.#declared.keys(), ...this.#tests.keys()];
    }
    const kept = new Set([this.#root]);
    /** @param {Foreign} suite */
    const empty = (suite) => this.#declared.has(suite) && this.#shape.lists.forEach((list) => (suite[list] = []));
    /** @param {Place | undefined} place */
    const keep = (place) => {
      if (!place?.parent || kept.has(place.node)) return;
      keep(place.parent);
      kept.add(place.node);
      empty(place.node);
      place.parent.node[place.list].push(place.node);
    };
    empty(this.#root);
    for (const key of tests) keep(this.#places.get(key));
    return [...kept];
  }

  /**
   * A key is a position, since names repeat and can hold paths or random values.
   * @param {Place} place
   * @param {number[]} position
   * @param {string[]} titles
   */
  #index(place, position, titles) {
    const { node } = place;
    const { lists, title, fileOf } = this.#shape;
    if (!node[lists[0]]) {
      const key = position.join('.');
      this.#places.set(key, place);
      this.#tests.set(node, { key, name: titles.join(' '), file: fileOf(node) });
      return;
    }
    this.#declared.set(node, Object.fromEntries(lists.map((list) => [list, [...node[list]]])));
    const children = lists.flatMap((list) => [...node[list]].map((child) => ({ node: child, list, parent: place })));
    children.forEach((child, at) => this.#index(child, [...position, at], [...titles, child.node[title]]));
  }
}

exports.TestTree = TestTree;
