// The public way into a running vitest: hands it to worker.cjs, and holds it when its run ends.

export default class {
  /** @type {(() => Promise<void>) | undefined} */
  #serve;

  /** @param {unknown} vitest */
  async onInit(vitest) {
    this.#serve = await Reflect.get(globalThis, '__polymutTakeOver')(vitest);
  }

  onTestRunEnd() {
    return this.#serve?.();
  }
}
