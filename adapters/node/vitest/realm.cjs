// What a test file leaves in vitest's own keeping: modules, mocks and the DOM.
'use strict';

/** @import { Foreign } from '../protocol.js' */

const OWN_MODULE = /\/vitest\/dist\/|@vitest\/dist/;
const UNEVALUATED = { promise: undefined, exports: undefined, evaluated: false };
const STUBBERS = ['spyOn', 'stubEnv', 'stubGlobal', 'useFakeTimers', 'setSystemTime', 'setConfig'];
const MATCHERS = Symbol.for('$$jest-matchers-object');

/** Makes the DOM environment that vitest is about to set up renewable. */
class Dom {
  /** @type {(() => Promise<void>) | undefined} */
  renew;

  /** @param {Record<string, Foreign>} environments */
  constructor(environments) {
    for (const environment of Object.values(environments).filter(({ name }) => name !== 'node')) {
      const setUp = environment.setup.bind(environment);
      environment.setup = async (/** @type {unknown[]} */ ...parameters) => {
        let present = await setUp(...parameters);
        this.renew = async () => {
          await present.teardown(globalThis);
          present = await setUp(...parameters);
        };
        return present;
      };
    }
  }
}

class Realm {
  #vi;
  #state;
  #mocker;
  /** Vitest 3 keeps modules in a map, and later versions in a graph. @type {Map<string, Foreign>} */
  #modules;
  #testers = Reflect.get(globalThis, MATCHERS).customEqualityTesters;
  #ownTesters = this.#testers.length;
  #hasStubbed = false;

  /** @param {Foreign} vi */
  constructor(vi) {
    this.#vi = vi;
    this.#state = Reflect.get(globalThis, '__vitest_worker__');
    this.#mocker = Reflect.get(globalThis, '__vitest_mocker__');
    this.#modules = this.#state.evaluatedModules?.idToModuleMap ?? this.#state.moduleCache;
    for (const name of STUBBERS) {
      const stub = vi[name];
      vi[name] = (/** @type {unknown[]} */ ...parameters) => {
        this.#hasStubbed = true;
        return stub(...parameters);
      };
    }
  }

  /** Whether a file's modules would still serve after `reset`. */
  get isPortable() {
    return !this.#hasStubbed && this.#testers.length === this.#ownTesters;
  }

  /** @returns {() => void} brings back the modules and module mocks of this moment */
  save() {
    const modules = [...this.#modules].filter(([, module]) => module.promise);
    const saved = modules.map(([id, module]) => ({ id, module, fields: { ...module } }));
    const [registries, path] = [[...this.#mocker.registries], this.#state.filepath];
    return () => {
      for (const { id, module, fields } of saved) this.#modules.set(id, Object.assign(module, fields));
      for (const [id, registry] of registries) this.#mocker.registries.set(id, registry);
      this.enter(path);
    };
  }

  /** @param {string} path a test file */
  enter(path) {
    this.#state.filepath = path;
  }

  reset() {
    const vi = this.#vi;
    for (const undo of ['useRealTimers', 'restoreAllMocks', 'unstubAllEnvs', 'unstubAllGlobals', 'resetConfig']) {
      vi[undo]();
    }
    this.#hasStubbed = false;
    this.#testers.length = this.#ownTesters;
    this.#mocker.reset();
    this.#mocker.constructor.pendingIds.length = 0;
    for (const [id, module] of this.#modules) {
      if (OWN_MODULE.test(id)) continue;
      // A graph keeps each module's code, which spares a call to the host.
      if (!this.#state.evaluatedModules) this.#modules.delete(id);
      else if (module.meta?.mockedModule) this.#state.evaluatedModules.invalidateModule(module);
      else Object.assign(module, UNEVALUATED).importers.clear();
    }
  }

  /** @param {string} path a file whose code has changed */
  forget(path) {
    const graph = this.#state.evaluatedModules;
    for (const module of graph?.fileToModulesMap.get(path) ?? []) graph.invalidateModule(module);
  }
}

module.exports = { Dom, Realm };
