// Replaces jest's reporters, whose timers would look like something that a test left running.
'use strict';

module.exports = class {};
