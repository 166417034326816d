// Compiles each module once for all test files. Jest would compile itself anew in every file's context.
'use strict';

const vm = require('node:vm');

function shareCompiledCode() {
  // Under this flag each compiled module has its own way to import, bound to one context.
  if (Reflect.has(vm, 'SourceTextModule')) return;

  const { Script, compileFunction } = vm;
  /** @type {Map<string | undefined, { source: string, script: vm.Script }>} */
  const cache = new Map();
  /**
   * @param {string} source
   * @param {vm.ScriptOptions} options
   * @param {string} [opening] what makes it a function's body
   */
  const compile = (source, options, opening) => {
    const key = `${options.filename} ${opening}`;
    const known = cache.get(key);
    if (known?.source === source) return known.script;
    const script = new Script(opening ? `${opening}${source.replace(/^#!/, '//')}\n})` : source, options);
    cache.set(key, { source, script });
    return script;
  };

  /** @type {typeof compileFunction} */
  const compileInContext = (source, parameters = [], options = {}) => {
    const { parsingContext, filename, importModuleDynamically } = /** @type {vm.ScriptOptions & typeof options} */ (
      options
    );
    if (!parsingContext) return compileFunction(source, parameters, options);
    const opening = `(function (${parameters}) {`;
    const placed = { filename, importModuleDynamically, columnOffset: -opening.length };
    return compile(source, placed, opening).runInContext(parsingContext);
  };
  // Jest 30 compiles functions, and jest 29 scripts.
  Object.assign(vm, {
    compileFunction: compileInContext,
    Script: new Proxy(Script, {
      construct(_, [source, options], target) {
        const isJests = options?.importModuleDynamically && options.filename;
        return isJests ? compile(source, options) : Reflect.construct(Script, [source, options], target);
      },
    }),
  });
}

module.exports = { shareCompiledCode };
