// Puts a request's splice on disk, where transforms and child processes see it, and takes it away again.
'use strict';

const { readFileSync, statSync, utimesSync, writeFileSync } = require('node:fs');
const { notes } = require('./board.cjs');

/** @import { Splice } from './protocol.js' */

/** @type {Splice & { woven: string } | undefined} */
let inPlace = notes.spliced.read();

/**
 * @param {string} path
 * @param {string} text
 */
function rewrite(path, text) {
  // Caches go by a file's time, which may not have moved.
  const later = new Date(statSync(path).mtimeMs + 2000);
  writeFileSync(path, text);
  utimesSync(path, later, later);
}

/**
 * @param {Splice | null} splice
 * @returns {Splice[]} the files that changed, with their new text
 */
function putInPlace(splice) {
  const isSame = splice?.path === inPlace?.path && splice?.text === inPlace?.text;
  // Tidying the copy can put the user's text back.
  if (isSame && (!splice || readFileSync(splice.path, 'utf8') === splice.text)) return [];
  const changes = inPlace ? [{ path: inPlace.path, text: inPlace.woven }] : [];
  if (inPlace) rewrite(inPlace.path, inPlace.woven);
  inPlace = splice ? { ...splice, woven: readFileSync(splice.path, 'utf8') } : undefined;
  if (!splice) {
    notes.spliced.take();
    return changes;
  }
  notes.spliced.write(inPlace);
  rewrite(splice.path, splice.text);
  return [...changes, splice];
}

module.exports = { putInPlace };
