//! What Node adds to the ways in which a fast verdict can go wrong.

use super::{JEST, MOCHA, VITEST, assert_findings, project, tested_by};

const RUNNERS: [(&str, &str); 3] = [
    ("mocha --timeout 600000", MOCHA),
    ("jest --testTimeout 600000", JEST),
    ("vitest --globals --testTimeout 600000", VITEST),
];

/// A test that had to wait for the clock would be `Timeout`, with no killer.
#[test]
fn a_wait_that_cannot_end_fails_its_test_at_once() {
    for (command, packages) in RUNNERS {
        let project = tested_by(command, packages);
        project.write(
            "src/waits.js",
            "exports.later = (resolve) => {
              if (1 < 2) resolve();
            };
            exports.answer = (request, response) => {
              if (3 < 4) response.end();
            };",
        );
        project.write(
            "test/waits.test.js",
            "const http = require('node:http'), { once } = require('node:events');
            const { later, answer } = require('../src/waits');
            it('resolves', () => new Promise(later));
            it('answers', async () => {
              const server = http.createServer(answer).listen(0, '127.0.0.1');
              await once(server, 'listening');
              const request = http.get({ host: '127.0.0.1', port: server.address().port, agent: false });
              await once((await once(request, 'response'))[0].resume(), 'end');
              await once(server.close(), 'close');
            });",
        );
        let run = project.run(&["--operators", "negate-comparison"]);
        assert_eq!(run.mutants.len(), 2);
        for mutant in &run.mutants {
            assert_eq!((mutant.status.as_str(), mutant.judged_by.as_str()), ("Killed", "warm"), "{command}");
        }
    }
}

#[test]
fn a_server_left_open_is_a_timeout_unless_the_command_forces_its_exit() {
    for (command, status) in [("mocha", "Timeout"), ("mocha --exit", "Survived")] {
        let project = tested_by(command, MOCHA);
        project.write("src/stop.js", "exports.stop = (server) => {\n  server.close();\n};");
        project.write(
            "test/stop.js",
            "it('stops', (done) => {
              const server = require('node:net').createServer();
              server.listen(0, '127.0.0.1', () => done(void require('../src/stop').stop(server)));
            });",
        );
        assert_eq!(project.run(&["--operators", "empty-block"]).mutants[0].status, status);
    }
}

#[test]
fn threads_and_children_with_no_environment_see_the_mutant() {
    let project = project();
    project.write(
        "src/thread.js",
        "const { parentPort } = require('node:worker_threads');\nparentPort.postMessage([6 + 2,\n7 + 1]);",
    );
    project.write("src/child.mjs", "console.log(String(5 + 3));\nconsole.error(4 + 4);");
    project.write(
        "test/guests.js",
        "const assert = require('node:assert'), { once } = require('node:events');
        it('thread', async () => {
          const thread = new (require('node:worker_threads').Worker)('./src/thread.js');
          const [[[first]]] = await Promise.all([once(thread, 'message'), once(thread, 'exit')]);
          assert.equal(first, 8);
        });
        it('child', () => {
          const child = require('node:child_process').spawnSync(process.execPath, ['src/child.mjs'], { env: {} });
          assert.equal(child.stdout, '8\\n');
        });",
    );
    assert_findings(
        &project.run(&["--operators", "arithmetic"]),
        &["parentPort.postMessage([6 - 2,", "console.log(String(5 - 3));"],
        &["7 - 1]);", "console.error(4 - 4);"],
    );
}

#[test]
fn what_one_load_leaves_on_globals_is_gone_at_the_next() {
    let project = project();
    project.write("src/polyfill.js", "Array.prototype.second ??= 0 + 1;\nglobalThis.unused ??= 2 + 3;");
    project.write(
        "test/polyfill.js",
        "require('../src/polyfill');\nit('is set', () => require('node:assert').equal([].second, 1));",
    );
    assert_findings(
        &project.run(&["--operators", "arithmetic"]),
        &["Array.prototype.second ??= 0 - 1;"],
        &["globalThis.unused ??= 2 - 3;"],
    );
}

#[test]
fn a_module_that_is_both_required_and_imported_loads_afresh() {
    let project = project();
    project.write("src/size.js", "exports.size = 6 + 2;\nexports.spare = 5 + 1;");
    project.write("src/twice.js", "const { size } = require('./size.js');\nexports.twice = [size, size];");
    project.write(
        "test/size.mjs",
        "import { twice } from '../src/twice.js'; import { size } from '../src/size.js'; import assert from 'node:assert';
        it('is eight', () => assert.deepEqual([size, twice], [8, [8, 8]]));",
    );
    let run = project.run(&["--operators", "arithmetic"]);
    assert_findings(&run, &["exports.size = 6 - 2;"], &["exports.spare = 5 - 1;"]);
}

#[test]
fn jsx_keeps_its_text_in_a_mutant() {
    let project = tested_by("vitest --globals", VITEST);
    project.write(
        "vitest.config.mjs",
        "export default { oxc: { jsx: { runtime: 'classic', pragma: 'join', development: false } } };",
    );
    project.write(
        "src/note.jsx",
        "const join = (tag, props, ...children) => children.join('');
        let last;
        const same = (text) => (last = text);
        export const note = (count) =>
          same(<p>
            you have
            just {count} <b>new</b>
            {count < 9 ? '.' : '!'}
          </p>) || last;",
    );
    project.write(
        "src/note.test.js",
        "import { note } from './note'; it('reads', () => expect(note(2)).toBe('you have just 2 new.'));",
    );
    let run = project.run(&["--operators", "boundary,logical"]);
    assert_eq!(run.mutants.len(), 2);
    for mutant in &run.mutants {
        assert_eq!(
            (mutant.status.as_str(), mutant.judged_by.as_str()),
            ("Survived", "warm"),
            "{}",
            mutant.mutated
        );
    }
}

#[test]
fn a_spy_on_a_built_in_module_stays_in_its_own_test_file() {
    let project = tested_by("jest", JEST);
    project.write(
        "src/home.js",
        "exports.home = () => 1 + 1 && require('node:os').homedir();\nexports.two = () => 3 + 4;",
    );
    let home = "const { home, two } = require('../src/home');";
    project.write("test/a.test.js", format!("{home} jest.spyOn(require('node:os'), 'homedir').mockReturnValue('/fake'); it('fake', () => expect(home()).toBe('/fake'));"));
    project.write(
        "test/b.test.js",
        format!("{home} it('real', () => expect(home() === '/fake' ? 7 : two()).toBe(7));"),
    );
    let run = project.run(&["--operators", "arithmetic", "--jobs", "1"]);
    assert_findings(&run, &["exports.two = () => 3 - 4;"], &[]);
}

#[test]
#[ignore = "slow"]
fn code_that_a_global_set_up_runs_is_mutated_too() {
    let set_up =
        "const { port } = require('./src/port.js');\nmodule.exports = () => void (process.env.PORT = port);";
    for (command, packages) in [
        ("mocha --require ./set-up.js", MOCHA),
        ("jest --globalSetup ./set-up.js", JEST),
        ("vitest --globals", VITEST),
    ] {
        let project = tested_by(command, packages);
        let call = if packages == MOCHA { "\nmodule.exports();" } else { "" };
        project.write("set-up.js", format!("{set_up}{call}"));
        project.write("vitest.config.mjs", "export default { test: { globalSetup: './set-up.js' } };");
        project.write("src/port.js", "exports.port = 80 + 1;\nexports.spare = 90 + 1;");
        project.write(
            "test/port.test.js",
            "it('is set', () => require('node:assert').equal(process.env.PORT, 81));",
        );
        let run = project.run(&["--operators", "arithmetic", "--mutate", "src"]);
        assert_findings(&run, &["exports.port = 80 - 1;"], &["exports.spare = 90 - 1;"]);
    }
}

#[test]
fn a_mutant_never_rewrites_a_snapshot() {
    let project = tested_by("jest", JEST);
    project.write("src/row.js", "exports.row = (price) => [\nprice + 1,\nprice + 2,\n];");
    project.write(
        "test/row.test.js",
        "it('row', () => expect(require('../src/row').row(5).join()).toMatchSnapshot());",
    );
    project.write(
        "test/__snapshots__/row.test.js.snap",
        "// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[`row 1`] = `\"6,7\"`;\n",
    );
    assert_findings(&project.run(&["--operators", "arithmetic"]), &["price - 1,", "price - 2,"], &[]);
}

#[test]
fn a_mutant_that_removes_a_hoisted_declaration_is_spliced() {
    let project = project();
    project
        .write("src/label.js", "exports.label = (big) => {\nif (big) { var size = 'L'; }\nreturn size;\n};");
    project.write(
        "test/label.js",
        "it('has none', () => require('node:assert').ok(!require('../src/label').label(false)));",
    );
    let run = project.run(&["--operators", "empty-block"]);
    assert_findings(&run, &["if (big) {}"], &[]);
    assert_eq!(run.mutant("if (big) {}").judged_by, "fresh");
}
