//! Node's own runner, `node --test`.

use super::{COMPILER, assert_findings, tested_by};
use crate::support::Project;

const OPERATORS: [&str; 2] = ["--operators", "arithmetic,boundary"];

fn bare(command: &str) -> Project {
    let project = Project::empty();
    project.write("package.json", serde_json::json!({"scripts": {"test": command}}).to_string());
    project
}

fn with_suites(project: Project) -> Project {
    project.write(
        "src/shop.js",
        "const HOUR = 60 * 60;
        exports.seconds = (hours) => hours * HOUR;
        exports.opening = (float) => float + 5;
        exports.total = (net, tax) => net + tax;
        exports.isLarge = (count) => count > 10;
        exports.later = (then, delay) => setTimeout(then, delay + 10);
        exports.planned = (a) => a - 1;
        exports.skipped = (a) => a - 2;",
    );
    project.write(
        "test/shop.test.js",
        "const { before, beforeEach, describe, it, mock, test } = require('node:test');
        const { equal, ok } = require('node:assert');
        const shop = require('../src/shop');
        let till, lines;
        before(async () => { await new Promise(setImmediate); till = shop.opening(10); });
        test('converts', (_, done) => { equal(shop.seconds(1), 3600); setImmediate(done); });
        describe('a till', () => {
          beforeEach(() => { lines = []; });
          it('opens', () => equal(till, 15));
          describe('with lines', () => it('adds', async (t) => {
            await t.test('tax', () => equal(lines.push(shop.total(4, 1)) * lines[0], 5));
            await t.test('size', () => ok(shop.isLarge(50)));
          }));
          it.todo('plans', () => equal(shop.planned(1), 0));
          it.skip('skips', () => equal(shop.skipped(2), 0));
        });
        test('waits', (t) => {
          t.mock.timers.enable({ apis: ['setTimeout'] });
          const then = mock.fn();
          shop.later(then, 100);
          t.mock.timers.tick(100);
          equal(then.mock.callCount(), 0);
        });",
    );
    project.write("test/helper.js", "exports.nothing = true;");
    project
}

fn assert_suites(project: &Project) {
    let run = project.run(&[&OPERATORS[..], &["--jobs", "2"]].concat());
    let warm = [
        "exports.total = (net, tax) => net - tax;",
        "exports.later = (then, delay) => setTimeout(then, delay - 10);",
    ];
    let outside = ["const HOUR = 60 / 60;", "exports.opening = (float) => float - 5;"];
    let undetected = [
        "exports.isLarge = (count) => count >= 10;",
        "exports.planned = (a) => a + 1;",
        "exports.skipped = (a) => a + 2;",
    ];
    assert_findings(&run, &[warm, outside].concat(), &undetected);
    for line in warm {
        assert_eq!(run.mutant(line).judged_by, "warm", "{line}");
    }
    assert!(run.report["testFiles"]["test/shop.test.js"].to_string().contains("a till with lines adds"));
}

/// Each file's tests can run only once for each load, or end in a way that no test reports.
fn with_endings(project: Project) -> Project {
    project.write(
        "src/app.mjs",
        "import { createServer } from 'node:http';
        export const serve = () => createServer((_, response) => {
          response.end('hello');
        });
        export const stop = (server) => {
          server.close();
        };
        export const settle = (resolve) => {
          resolve();
        };
        export const guard = (promise) => {
          promise.catch(Boolean);
        };
        export const sweep = (list) => {
          list.pop();
        };",
    );
    let imports = "import { after, test } from 'node:test'; import { equal } from 'node:assert';
        import * as app from '../src/app.mjs';";
    let server = "const server = app.serve().listen(0);
        after(() => app.stop(server));
        test('greets', async () => {
          const response = await fetch(`http://localhost:${server.address().port}`, { headers: { connection: 'close' } });
          equal(await response.text(), 'hello');
        });";
    let awaited = "await test('settles', () => new Promise(app.settle));
        const list = [1];
        await test('guards', () => void setTimeout(() => app.guard(Promise.reject(new Error())), 5));
        app.sweep(list);
        process.on('exit', () => equal(list.length, 0));";
    project.write("test/server.test.mjs", format!("{imports}\n{server}"));
    project.write("test/awaited.test.mjs", format!("{imports}\n{awaited}"));
    project
}

fn assert_endings(project: &Project) {
    let run = project.run(&["--operators", "delete-statement"]);
    assert!(run.mutants.len() >= 5 && run.judged_by("plain") == 0, "{}", run.stderr);
    for mutant in &run.mutants {
        assert_eq!(mutant.finding(), "detected", "line {}", mutant.line);
    }
}

#[test]
fn suites_hooks_subtests_and_mocks() {
    assert_suites(&with_suites(bare("node --test")));
}

#[test]
fn what_fails_a_file_and_no_test() {
    assert_endings(&with_endings(bare("node --test test/*.test.mjs")));
}

#[test]
fn a_preload_declares_hooks_for_every_file_and_a_script_is_a_test() {
    let project =
        bare("node --import ./setup.test.mjs --test --experimental-test-coverage one.test.js two.test.js");
    project.write("sum.js", "exports.sum = (a, b) => a + b;\nexports.half = (a) => a / 2;");
    project.write(
        "setup.test.mjs",
        "import { beforeEach } from 'node:test'; beforeEach(() => { globalThis.two = 2; });",
    );
    let imports = "const { equal } = require('node:assert'), { half, sum } = require('./sum');";
    project.write(
        "one.test.js",
        format!("{imports} require('node:test')('adds', () => equal(sum(two, 3), 5));"),
    );
    project.write("two.test.js", format!("{imports} if (require.main === module) equal(half(4), 2);"));
    let detected = ["exports.sum = (a, b) => a - b;", "exports.half = (a) => a * 2;"];
    assert_findings(&project.run(&OPERATORS), &detected, &[]);
}

#[test]
#[ignore = "slow"]
fn earlier_versions_of_node() {
    for node in ["node@22.24.0", "node@24.9.0"] {
        println!("{node}");
        assert_suites(&with_suites(tested_by("node --test 'test/**/*.js'", node)));
        assert_endings(&with_endings(tested_by("node --test", node)));
    }
}

#[test]
#[ignore = "slow"]
fn typescript_through_a_loader() {
    let tsx = format!("{COMPILER} mocha@12.0.3 tsx@4.23.18");
    for (command, packages) in [
        ("tsx --test src/*.test.*", &*tsx),
        ("node --import tsx --test src/*.test.*", &tsx),
        ("node --test", &tsx),
    ] {
        println!("{command}");
        let project = tested_by(command, packages);
        project.write(
            "src/fee.mts",
            "const FEE: number = 1 + 2;\nexport const total = (net: number) => net > 0 ? net + FEE : 0;",
        );
        project.write(
            "src/fee.test.mts",
            "import test from 'node:test'; import { equal } from 'node:assert'; import { total } from './fee.mts';
            test('adds the fee', () => equal(total(4), 7));",
        );
        let (run, total) = (project.run(&OPERATORS), "export const total = (net: number) =>");
        let warm = format!("{total} net > 0 ? net - FEE : 0;");
        assert_findings(
            &run,
            &["const FEE: number = 1 - 2;", &warm],
            &[&format!("{total} net >= 0 ? net + FEE : 0;")],
        );
        assert_eq!(run.mutant(&warm).judged_by, "warm");
    }
}

#[test]
fn tidying_up_after_one_file_leaves_a_splice_in_place_for_the_next() {
    let project = bare("node --test");
    project.write("fees.js", "exports.net = (a) => a + 1;\nexports.tax = (a) => a + 2;\n");
    project.write("other.js", "exports.tip = (a) => a + 3;\n");
    for (name, result) in [("net", 6), ("tax", 7)] {
        let test = format!(
            "const fs = require('node:fs'), {{ equal, ok }} = require('node:assert');
            require('node:test')('{name}', () => {{
              fs.writeFileSync('{name}.log', '');
              ok(fs.statSync('fees.js').size < 60);
              equal(require('./fees.js').{name}(5), {result});
            }});"
        );
        project.write(format!("{name}.test.js"), test);
    }
    let run = project.run(&[&OPERATORS[..], &["--mutate", "fees.js,other.js"]].concat());
    for line in ["exports.net = (a) => a - 1;", "exports.tax = (a) => a - 2;"] {
        assert_eq!(run.mutant(line).status, "Killed", "{}", run.stderr);
    }
}

#[test]
fn a_resource_lasts_to_the_end_of_its_block() {
    for file in ["log.mts", "log.mjs"] {
        let project = bare("node --test");
        let source = "export function logged(n, log = []) {
              using held = { [Symbol.dispose]() { log.length = 0; } }
              if (n > 0) log.push('b');
              return n > 0 && (() => { using none = null
                return log.length; })();
            }";
        let test = format!(
            "import test from 'node:test'; import {{ equal }} from 'node:assert'; import {{ logged }} from './{file}';
            test('logs', () => equal(logged(1, ['a']), 2));"
        );
        project.write(file, source).write("log.test.mjs", test);
        let run = project.engines_agree(&["--operators", "boundary,logical,delete-statement"]);
        assert_eq!(run.mutant("if (n >= 0) log.push('b');").judged_by, "warm", "{}", run.stderr);
    }
}
