// What code can change outside its own modules, and how to put it back.
'use strict';

const Module = require('node:module');

/** The built-in modules that tests and libraries patch. */
const PATCHED = 'child_process crypto dns fs fs/promises http https net os path timers util'.split(' ');

const { defineProperty, deleteProperty, getOwnPropertyDescriptor, ownKeys } = Reflect;
const { is } = Object;
const { chdir, cwd } = process;

/** These emitters keep their bookkeeping in properties. @type {object[]} */
const EMITTERS = [process, process.stdout, process.stderr];

/** @param {object} object */
function keysOf(object) {
  const keys = ownKeys(object);
  return EMITTERS.includes(object) ? keys.filter((key) => typeof key === 'string' && key[0] !== '_') : keys;
}

const builtInModules = () => PATCHED.map((name) => require(`node:${name}`));

function realmObjects() {
  const classes = Object.entries(Object.getOwnPropertyDescriptors(globalThis))
    .filter(([name, { value }]) => /^[A-Z]/.test(name) && Object(value) === value)
    .flatMap(([, { value }]) => [value, value.prototype ?? value]);
  return [globalThis, console, process.env, process.argv, Module, require.extensions, ...EMITTERS, ...classes];
}

/** @type {NodeJS.EventEmitter} */
const emitter = process;

class Globals {
  #properties;
  #listeners;
  #folder = cwd();
  /** Set once something could not be put back. */
  isSpoiled = false;

  /** @param {boolean} sharesRealm false where tests have a context of their own, and share only built-in modules */
  constructor(sharesRealm) {
    this.#properties = [...new Set([...builtInModules(), ...(sharesRealm ? realmObjects() : [])])].map((object) => {
      return { object, known: new Map(keysOf(object).map((key) => [key, getOwnPropertyDescriptor(object, key)])) };
    });
    const names = sharesRealm ? emitter.eventNames() : undefined;
    this.#listeners = names && new Map(names.map((name) => [name, emitter.rawListeners(name)]));
  }

  /** @returns {boolean} whether anything had changed */
  restore() {
    let changes = this.#restoreListeners();
    for (const { object, known } of this.#properties) {
      for (const key of keysOf(object)) {
        // Node adds symbols of its own as its parts load, and they cannot be deleted.
        if (known.has(key) || (typeof key === 'symbol' && !getOwnPropertyDescriptor(object, key)?.configurable)) {
          continue;
        }
        changes++;
        this.isSpoiled ||= !deleteProperty(object, key);
      }
      for (const [key, was = {}] of known) {
        const present = getOwnPropertyDescriptor(object, key);
        if (present && is(present.value, was.value) && present.get === was.get) continue;
        // Node's lazy globals turn from getters into values at their first use.
        if (present && object === globalThis && was.get && !present.get && is(present.value, was.get.call(object))) {
          known.set(key, present);
          continue;
        }
        changes++;
        this.isSpoiled ||= !defineProperty(object, key, was);
      }
    }
    chdir(this.#folder);
    process.exitCode = undefined;
    if (changes > 0) Module.syncBuiltinESMExports();
    return changes > 0;
  }

  #restoreListeners() {
    if (!this.#listeners) return 0;
    let changes = 0;
    for (const name of new Set([...emitter.eventNames(), ...this.#listeners.keys()])) {
      const [was, present] = [this.#listeners.get(name) ?? [], emitter.rawListeners(name)];
      if (was.length === present.length && was.every((listener, at) => listener === present[at])) continue;
      changes++;
      emitter.removeAllListeners(name);
      for (const listener of was) emitter.on(name, /** @type {() => void} */ (listener));
    }
    return changes;
  }
}

module.exports = { Globals };
