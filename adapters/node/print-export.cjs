// Prints the default export of the module that is its argument, as JSON on the last line of its output.
'use strict';

const { pathToFileURL } = require('node:url');

import(pathToFileURL(process.argv[1]).href)
  .then(({ default: exported }) => {
    if (typeof exported !== 'object' || exported === null) throw new Error('its default export must be an object');
    const json = JSON.stringify(exported, (_, value) => (value instanceof RegExp ? String(value) : value));
    // A timer that the module has left must not keep the process alive.
    process.stdout.write(`\n${json}\n`, () => process.exit(0));
  })
  .catch((error) => {
    process.stderr.write(`${error}\n`, () => process.exit(1));
  });
