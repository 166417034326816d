// Compiles each module once for all test files. Jest would compile itself anew in every file's context.
'use strict';

const vm = require('node:vm');
const { compileOnce } = require('../compiled.cjs');

function shareCompiledCode() {
  // Under this flag each compiled module has its own way to import, bound to one context.
  if (Reflect.has(vm, 'SourceTextModule')) return;

  const { Script, compileFunction } = vm;
  /** @type {ReturnType<typeof compileOnce<vm.Script>>} */
  const once = compileOnce();
  /**
   * @param {string} source
   * @param {vm.ScriptOptions} options
   * @param {string} [opening] what makes it a function's body
   */
  const compile = (source, options, opening) => {
    const text = () => (opening ? `${opening}${source.replace(/^#!/, '//')}\n})` : source);
    return once(`${options.filename} ${opening}`, source, () => new Script(text(), options));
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
