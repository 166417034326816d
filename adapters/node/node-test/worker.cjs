// The host: learns from the project's own `node --test` how it starts a test file, and starts testers in that way.
'use strict';

const { spawnSync } = require('node:child_process');
const { join } = require('node:path');
const { decline, greet, notes, postSwitches } = require('../board.cjs');

/** @import { Start } from './lister.cjs' */

const LISTER = join(__dirname, 'lister.cjs');

/** @param {Start[]} starts */
function host(starts) {
  const [{ program, flags, env, file }] = starts;
  notes.files.write(starts.map(({ file }) => file));
  const own = ['--require', join(__dirname, 'preload.cjs'), '--expose-internals'];
  const words = [...own, ...flags.filter((flag) => flag !== '--expose-internals'), join(__dirname, 'tester.cjs'), file];
  do spawnSync(program, words, { env, stdio: 'inherit' });
  while (notes.restart.take());
}

const [program, ...words] = process.argv.slice(2);
postSwitches([], null);
const { stdout, stderr } = spawnSync(program, [`--require=${LISTER}`, ...words], { encoding: 'utf8' });
/** @type {Start[] | undefined} */
const starts = notes.files.take();
if (!starts) decline(`node --test did not list its files: ${stderr ?? ''}${stdout ?? ''}`);
else if (starts.length === 0) greet({ units: [] });
else host(starts);
