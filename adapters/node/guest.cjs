// Preloaded under a command that no worker drives, for the scripts of components.
'use strict';

const { install, joinAsGuest } = require('./runtime.cjs');

install(joinAsGuest());
