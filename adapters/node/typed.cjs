// Notes the files whose types the project's transform would check, and how, for typecheck.cjs.
'use strict';

const { appendFileSync } = require('node:fs');
const { dirname, join } = require('node:path');

/**
 * @typedef {object} Checker
 * @property {string} compiler the path of the project's TypeScript
 * @property {object} options its compiler options
 * @property {string[]} roots files that it reads even when nothing imports them
 * @property {number[]} ignored codes of diagnostics that do not count
 */

/** One JSON value a line: a worker's home folder, and then a checker or one of its files. */
const NOTES = join(__dirname, 'typed.jsonl');

/**
 * @param {Checker} checker
 * @returns {(path: string) => void} notes a file
 */
function noteChecker(checker) {
  const home = dirname(String(process.env.POLYMUT_BOARD));
  const name = 'configFilePath' in checker.options ? checker.options.configFilePath : '';
  /** @param {object} note */
  const write = (note) => appendFileSync(NOTES, `${JSON.stringify({ home, name, ...note })}\n`);
  const noted = new Set();
  write({ checker });
  return (path) => {
    if (!noted.has(path)) write({ path });
    noted.add(path);
  };
}

module.exports = { NOTES, noteChecker };
