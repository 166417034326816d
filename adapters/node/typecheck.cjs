// Says which mutants a type-checking transform would reject. Woven text has no types, so workers cannot tell.
// Reads a job from the file that its first argument names, and prints a message or null for each mutant.
// A `--` after that starts the arguments of the project's own `tsc` step.
'use strict';

const { existsSync, readFileSync } = require('node:fs');
const { resolve } = require('node:path');
const { NOTES } = require('./typed.cjs');

/** @import { Foreign } from './protocol.js' */
/** @import { Checker } from './typed.cjs' */

/**
 * @typedef {object} Job
 * @property {string} home this copy's counterpart of each worker's home folder
 * @property {string} compiler the path of the TypeScript that the build runs
 * @property {Record<string, string>} sources the author's text of each woven file
 * @property {{ path: string, start: number, end: number, replacement: string }[]} mutants with offsets in bytes
 */

/** The exit status when the build fails with no mutant. */
const RED = 3;

/** A program that is checked again after each change, as far as the change can reach. */
class Program {
  #ts;
  #checker;
  #checked;
  #host;
  /** @type {Map<string, string>} */
  #texts;
  /** @type {Map<string, Foreign>} */
  #parsed = new Map();
  /** @type {Foreign} */
  #builder;
  /** What the author's own text gets, which the project's transform evidently lets pass. */
  known;

  /**
   * @param {Checker} checker
   * @param {Set<string> | undefined} checked by default, every file that is not installed
   * @param {Job['sources']} sources
   */
  constructor(checker, checked, sources) {
    this.#ts = require(checker.compiler);
    this.#checker = checker;
    this.#texts = new Map(Object.entries(sources));
    this.#host = this.#ts.createCompilerHost(checker.options);
    this.#host.getSourceFile = this.#parse.bind(this);
    this.#checked = checked ?? this.#ownFiles();
    this.known = new Set(this.#errors());
  }

  /**
   * @param {string} path
   * @param {string} text
   */
  firstErrorWith(path, text) {
    if (!this.#builder.getSourceFile(path)) return undefined;
    const own = this.#texts.get(path) ?? '';
    this.#texts.set(path, text);
    const error = this.#errors().find((error) => !this.known.has(error));
    this.#texts.set(path, own);
    return error;
  }

  /**
   * @param {string} path
   * @param {unknown} language
   */
  #parse(path, language) {
    const known = this.#parsed.get(path);
    const text = this.#texts.get(path) ?? known?.text ?? this.#host.readFile(path);
    if (text === undefined || text === known?.text) return known;
    const file = Object.assign(this.#ts.createSourceFile(path, text, language), { version: text });
    this.#parsed.set(path, file);
    return file;
  }

  /** @returns {Set<string>} */
  #ownFiles() {
    const files = this.#ts.createProgram(this.#checker.roots, this.#checker.options, this.#host).getSourceFiles();
    const paths = files.map((/** @type {Foreign} */ file) => file.fileName);
    return new Set(paths.filter((/** @type {string} */ path) => !path.includes('/node_modules/')));
  }

  /** @returns {string[]} */
  #errors() {
    const [ts, { options, roots, ignored }] = [this.#ts, this.#checker];
    const files = [...new Set([...roots, ...this.#checked])];
    const builder = ts.createSemanticDiagnosticsBuilderProgram(files, options, this.#host, this.#builder);
    this.#builder = builder;
    /** @param {Foreign} file */
    const isUnchecked = (file) => !this.#checked.has(file.fileName);
    while (builder.getSemanticDiagnosticsOfNextAffectedFile(undefined, isUnchecked));
    return [...this.#checked]
      .map((path) => builder.getSourceFile(path))
      .filter(Boolean)
      .flatMap((file) => [...builder.getSyntacticDiagnostics(file), ...builder.getSemanticDiagnostics(file)])
      .filter(({ code, category }) => category <= ts.DiagnosticCategory.Error && !ignored.includes(code))
      .map(({ code, messageText }) => `TS${code}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`);
  }
}

/** @param {Job} job */
function ofTransforms({ home, sources }) {
  if (!existsSync(NOTES)) return [];
  /** @type {Map<string, { checker: Checker, checked: Set<string> }>} */
  const noted = new Map();
  /** @param {string} text */
  const inJson = (text) => JSON.stringify(text).slice(1, -1);
  for (const line of readFileSync(NOTES, 'utf8').split('\n').filter(Boolean)) {
    const { name, checker, path } = JSON.parse(line.split(inJson(JSON.parse(line).home)).join(inJson(home)));
    if (!noted.has(name)) noted.set(name, { checker, checked: new Set() });
    if (path) noted.get(name)?.checked.add(path);
  }
  return [...noted.values()].map(({ checker, checked }) => new Program(checker, checked, sources));
}

/**
 * @param {Job} job
 * @param {string[]} words
 */
function ofBuild({ compiler, sources }, words) {
  const ts = require(compiler);
  let { options, fileNames } = ts.parseCommandLine(words);
  if (fileNames.length === 0) {
    const named = resolve(options.project ?? ts.findConfigFile(process.cwd(), existsSync));
    const config = ts.sys.directoryExists(named) ? resolve(named, 'tsconfig.json') : named;
    ({ options, fileNames } = ts.getParsedCommandLineOfConfigFile(config, options, ts.sys));
  }
  const roots = fileNames.map((/** @type {string} */ name) => resolve(name));
  const program = new Program({ compiler, options, roots, ignored: [] }, undefined, sources);
  if (program.known.size > 0) {
    console.error([...program.known].join('\n'));
    process.exit(RED);
  }
  return program;
}

/** @type {Job} */
const job = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const all = [...ofTransforms(job), ...(process.argv[3] ? [ofBuild(job, process.argv.slice(4))] : [])];
const errors = job.mutants.map(({ path, start, end, replacement }) => {
  const own = Buffer.from(job.sources[path]);
  const text = own.subarray(0, start) + replacement + own.subarray(end);
  return all.map((program) => program.firstErrorWith(path, text)).find(Boolean) ?? null;
});
console.log(JSON.stringify(errors));
