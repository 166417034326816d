// The tester: starts as the process of one test file would, and serves them all.
'use strict';

const { existsSync, writeFileSync } = require('node:fs');
const { join, relative, resolve } = require('node:path');
const { notes } = require('../board.cjs');
require('../launch.cjs');
const { hasSetUpProjectCode } = require('../modules.cjs');
const session = require('../session.cjs');
const { cacheTranspiled } = require('../transpiled.cjs');
const { watchTypedFiles } = require('../ts-node.cjs');
const { Declarations } = require('./declarations.cjs');
const harness = require('./harness.cjs');
const { Run } = require('./run.cjs');

/** @import { Loaded } from '../protocol.js' */
/** @import { Trial } from '../trial.cjs' */

/** @type {Map<string, string>} */
const files = new Map(notes.files.read().map((/** @type {string} */ file) => [relative('.', file), resolve(file)]));
const noteTypedFiles = watchTypedFiles();

/**
 * Node runs a file's tests as it declares them, so the first run is the load. Later ones declare them again.
 * @implements {Loaded}
 */
class TestFile {
  #path;
  /** Exists, for all workers, once the file has shown that its tests run only once for each load. */
  #mark;
  /** @type {Declarations | undefined} */
  #declared;
  #hasFailedToLoad = false;
  #hasMetMutant = false;

  /** @param {string} unit */
  constructor(unit) {
    this.#path = String(files.get(unit));
    this.#mark = join(__dirname, `once-${[...files.keys()].sort().indexOf(unit)}`);
  }

  get isSpent() {
    return this.#hasFailedToLoad || existsSync(this.#mark);
  }

  /**
   * @param {Trial} trial
   * @param {string[] | null} tests
   */
  async load(trial, tests) {
    const declared = new Declarations();
    const run = new Run(trial, this.#path, declared, tests);
    await run.perform(() => harness.loadMain(this.#path));
    if (trial.request.record) noteTypedFiles();
    if (trial.hasFailed) this.#hasFailedToLoad = true;
    else if (!run.isRepeatable) writeFileSync(this.#mark, '');
    else this.#declared = declared;
  }

  /** @param {Trial} trial */
  async run(trial) {
    const [declared, { request }] = [this.#declared, trial];
    if (this.#hasFailedToLoad) return;
    if (!declared) return this.load(trial, request.tests);
    await new Run(trial, this.#path, declared, request.tests).perform(() => declared.repeat(request));
    this.#hasMetMutant ||= trial.isMutated;
    if (trial.hasFailed && !this.#hasMetMutant) {
      writeFileSync(this.#mark, '');
      session.restart(request);
    }
  }

  async discard() {
    harness.resetMocks();
  }
}

/**
 * @param {string} unit
 * @param {Trial} trial
 */
async function load(unit, trial) {
  const file = new TestFile(unit);
  if (trial.request.fresh || file.isSpent) return file;
  await file.load(trial, []);
  // What it has left would be in the way of the load that the request now needs.
  if (file.isSpent && !trial.hasFailed) session.restart(trial.request);
  return file;
}

if (harness.keepsState() || hasSetUpProjectCode(harness.preloads)) notes.isolated.write(true);
// By then Node has finished with this file as its entry point.
setImmediate(() => {
  session.serve({
    units: [...files.keys()].sort(),
    // A run waits for that itself, since a test may be declared or fail meanwhile.
    lingers: false,
    exitsWithTests: true,
    endsWhenIdle: true,
    sharesRealm: true,
    inlinesEnums: true,
    load,
    forget: cacheTranspiled(),
  });
});
