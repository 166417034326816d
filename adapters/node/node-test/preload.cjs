// Runs before the project's own preloads, which may run its code or declare hooks.
'use strict';

// A loader's thread runs the preloads again.
if (require('node:worker_threads').isMainThread) {
  require('../session.cjs').prepare();
  require('./harness.cjs');
}
