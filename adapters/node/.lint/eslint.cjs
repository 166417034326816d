'use strict';

const { configs } = require('@eslint/js');
const { node } = require('globals');

module.exports = [
  configs.recommended,
  // Tests replace Node's globals, so the worker keeps its own under the same names.
  { languageOptions: { globals: node }, rules: { 'no-redeclare': ['error', { builtinGlobals: false }] } },
];
