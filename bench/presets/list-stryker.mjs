// Prints [file, line, mutator] for each mutant that the project's own StrykerJS makes of the given files.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const entry = resolve("node_modules/@stryker-mutator/instrumenter/dist/src/index.js");
const { Instrumenter } = await import(pathToFileURL(entry).href);

const silent = { debug() {}, info() {}, isDebugEnabled: () => false };
const files = process.argv.slice(2).map((name) => ({ name, mutate: true, content: readFileSync(name, "utf8") }));
const options = { plugins: null, excludedMutations: [], ignorers: [] };
const { mutants } = await new Instrumenter(silent).instrument(files, options);

const rows = [];
for (const { fileName, location, mutatorName } of mutants) {
  rows.push([fileName, location.start.line + 1, mutatorName]);
}
console.log(JSON.stringify(rows));
