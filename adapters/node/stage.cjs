// The units that are loaded in this process: one in use, and those set aside for later warm requests.
'use strict';

const { Mark } = require('./events.cjs');
const { Globals } = require('./globals.cjs');
const { Modules } = require('./modules.cjs');

/** @import { Driver, Loaded } from './protocol.js' */
/** @import { Trial } from './trial.cjs' */

const MOST_SET_ASIDE = 100;
const MOST_BYTES = 1.2e9;
const LOADS_BETWEEN_WEIGHINGS = 8;

const residentBytes = process.memoryUsage.rss;

class Stage {
  #driver;
  #start = new Mark();
  #globals;
  #modules;
  #loads = 0;
  /** @type {{ unit: string, loaded: Loaded, isPristine: boolean } | undefined} */
  #inUse;
  /** The least recently used comes first. @type {Map<string, Loaded>} */
  #setAside = new Map();
  /** Whether no unit has loaded here yet. */
  isUnused = true;

  /** @param {Driver} driver */
  constructor(driver) {
    this.#driver = driver;
    this.#globals = new Globals(driver.sharesRealm);
    this.#modules = driver.sharesRealm ? new Modules() : undefined;
  }

  /** Whether earlier loads left something that only a new process is rid of. Ask once the stage is clear. */
  get isSpoiled() {
    const isFull = ++this.#loads % LOADS_BETWEEN_WEIGHINGS === 0 && residentBytes() > MOST_BYTES;
    const parts = [this.#globals, this.#modules];
    return parts.some((part) => part?.isSpoiled) || this.#start.hasNewHandles() || isFull;
  }

  /** Waits until the process would end by itself, as a command that lingers does. False if it never would. */
  async drain() {
    if (!this.#start.isBusy) return true;
    await this.discard();
    return this.#start.drain();
  }

  /**
   * The unit, if it was loaded with no mutant and is still here.
   * @param {string} unit
   */
  async recall(unit) {
    const inUse = this.#inUse;
    if (inUse?.unit === unit && inUse.isPristine && !inUse.loaded.isSpent) return inUse.loaded;
    const loaded = this.#setAside.get(unit);
    if (!loaded) return undefined;
    this.#setAside.delete(unit);
    await this.clear();
    loaded.resume?.();
    this.#inUse = { unit, loaded, isPristine: true };
    return loaded;
  }

  /**
   * @param {Trial} trial
   * @param {boolean} isPristine whether no mutant is on
   */
  async load(trial, isPristine) {
    const { unit } = trial.request;
    this.isUnused = false;
    if (isPristine) await this.#drop(unit);
    const loaded = await this.#driver.load(unit, trial);
    this.#inUse = { unit, loaded, isPristine };
    return loaded;
  }

  /** Ends the unit in use, as its runner would after its last test. */
  async discard() {
    await this.#inUse?.loaded.discard?.();
    this.#inUse = undefined;
  }

  /** Puts the process back as it was before any unit loaded. */
  async clear() {
    if (this.isUnused) return;
    const last = this.#inUse;
    if (last?.isPristine && this.#start.newTimers().length === 0 && last.loaded.setAside?.()) {
      this.#setAside.set(last.unit, last.loaded);
      this.#inUse = undefined;
    }
    await this.discard();
    if (this.#globals.restore() && last?.isPristine) await this.#drop(last.unit);
    if (this.#setAside.size > MOST_SET_ASIDE) await this.#drop([...this.#setAside.keys()][0]);
    this.#start.clearNewTimers();
    this.#start.disableNewStorages();
    this.#modules?.forgetNew();
    if (this.#driver.renew) {
      await this.#driver.renew();
      this.#globals = Object.assign(new Globals(this.#driver.sharesRealm), { isSpoiled: this.#globals.isSpoiled });
    }
    await this.#start.settle();
  }

  /** @param {string} unit */
  async #drop(unit) {
    await this.#setAside.get(unit)?.discard?.();
    this.#setAside.delete(unit);
  }
}

exports.Stage = Stage;
