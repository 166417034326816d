//! The two engines give the same verdict on every mutant, with each runner and each kind of module.

use super::{JEST, MOCHA, VITEST, tested_by};
use crate::support::Project;

const SOURCE: &str = "
const LIMIT = 3;
function clip(values) {
  let count = 0;
  while (count < values.length && count < LIMIT) count++;
  return values.slice(0, count);
}
";
const TEST: &str = "it('clips', () => assert.equal(clip([1, 2, 3, 4]).join(), '1,2,3'));";
const OPERATORS: [&str; 2] = ["--operators", "boundary,number,increment,logical"];

fn as_commonjs(project: Project) -> Project {
    project.write("src/clip.js", format!("{SOURCE}module.exports = {{ clip }};"));
    let imports = "const assert = require('node:assert'), { clip } = require('../src/clip');";
    project.write("test/clip.test.js", format!("{imports}\n{TEST}"));
    project
}

fn as_modules(project: Project) -> Project {
    project.write("src/clip.mjs", format!("{SOURCE}export {{ clip }};"));
    let imports = "import assert from 'node:assert'; import { clip } from '../src/clip.mjs';";
    project.write("test/clip.test.mjs", format!("{imports}\n{TEST}"));
    project
}

fn assert_agreement(project: &Project) {
    let run = project.engines_agree(&OPERATORS);
    assert_eq!(run.judged_by("plain"), 0, "{}", run.stderr);
    assert!(run.judged_by("warm") > 0 && run.judged_by("fresh") > 0);
}

#[test]
fn mocha_with_es_modules() {
    assert_agreement(&as_modules(tested_by("mocha", MOCHA)));
}

#[test]
fn jest_with_commonjs() {
    assert_agreement(&as_commonjs(tested_by("jest", JEST)));
}

#[test]
fn vitest_with_globals() {
    assert_agreement(&as_modules(tested_by("vitest --globals", VITEST)));
}

#[test]
#[ignore = "slow"]
fn jest_with_es_modules() {
    let command = "NODE_OPTIONS=--experimental-vm-modules jest --testMatch '**/*.test.mjs'";
    assert_agreement(&as_modules(tested_by(command, JEST)));
}

#[test]
#[ignore = "slow"]
fn other_ways_to_run_them() {
    for (command, packages) in [
        ("mocha --parallel", MOCHA),
        ("mocha --no-warnings --exit", MOCHA),
        ("npx jest --maxWorkers=2 --coverage", JEST),
        ("vitest run --globals --pool=threads --no-isolate", VITEST),
    ] {
        println!("{command}");
        assert_agreement(&as_commonjs(tested_by(command, packages)));
    }
}

#[test]
#[ignore = "slow"]
fn jsx_in_a_dom() {
    let react = "react@19.3.1 react-dom@19.3.1 @testing-library/react@16.3.3 @testing-library/dom@10.4.2";
    let jest = format!(
        "{JEST} {react} jest-environment-jsdom@30.5.2 @babel/preset-env@7.28.3 @babel/preset-react@7.27.1"
    );
    for (command, packages) in [
        ("vitest --globals --environment jsdom", format!("{VITEST} {react} jsdom@31.3.0")),
        ("jest --env jsdom", jest),
    ] {
        let project = tested_by(command, &packages);
        project.write("babel.config.json", r#"{"presets": ["@babel/preset-env", "@babel/preset-react"]}"#);
        project.write(
            "src/Counter.jsx",
            "import React from 'react';
            const START = 1;
            export const Counter = ({ most }) => {
              const [count, setCount] = React.useState(START);
              return <button disabled={count >= most} onClick={() => setCount(count + 1)}>
                {count > 1 && <b>again</b>} {count}
              </button>;
            };",
        );
        project.write(
            "src/Counter.test.jsx",
            "import React from 'react';
            import { fireEvent, render, screen } from '@testing-library/react';
            import { Counter } from './Counter';
            it('counts', () => {
              render(<Counter most={5} />);
              fireEvent.click(screen.getByRole('button'));
              expect(document.body.textContent).toBe('again 2');
            });",
        );
        assert_agreement(&project);
    }
}
