//! TypeScript through the project's own transform, which may check types as it loads.

use super::{COMPILER, JEST, MOCHA, assert_findings, tested_by};
use crate::support::Project;

const OPERATORS: [&str; 2] = ["--operators", "condition,object,arithmetic"];
/// No test can tell these from the original, but the compiler does: in the same file, and in one that imports it.
const ILL_TYPED: [&str; 2] = ["if (false) return 0;", "export const RATES = {};"];

fn shop(command: &str, packages: &str) -> Project {
    let project = tested_by(command, &format!("{COMPILER} {packages}"));
    project.write(
        "tsconfig.json",
        r#"{"compilerOptions": {"strict": true, "target": "es2022", "module": "commonjs", "skipLibCheck": true, "types": ["node", "mocha"]}}"#,
    );
    project.write("src/rates.ts", "export const RATES = { tax: 2 };");
    project.write(
        "src/price.ts",
        "import { RATES } from './rates';
        export function total(line?: { price: number }): number {
          if (line === undefined) return 0;
          return line.price + 1;
        }
        export const taxed = (net: number) => net * RATES.tax;",
    );
    project.write(
        "test/price.test.ts",
        "import { equal } from 'node:assert';
        import { total } from '../src/price';
        it('adds the fee', () => equal(total({ price: 4 }), 5));",
    );
    project
}

#[test]
#[ignore = "slow"]
fn a_transform_that_checks_types_detects_ill_typed_mutants() {
    for project in [
        shop("jest --preset ts-jest", &format!("{JEST} ts-jest@29.4.16")),
        shop("mocha -r ts-node/register 'test/*.ts'", &format!("{MOCHA} ts-node@10.9.2")),
    ] {
        let run = project.engines_agree(&OPERATORS);
        assert_findings(&run, &ILL_TYPED, &["export const taxed = (net: number) => net / RATES.tax;"]);
    }
}

#[test]
#[ignore = "slow"]
fn a_transform_that_only_strips_types_does_not() {
    for project in [
        shop("mocha -r ts-node/register/transpile-only 'test/*.ts'", &format!("{MOCHA} ts-node@10.9.2")),
        shop("mocha --import=tsx 'test/*.ts'", &format!("{MOCHA} tsx@4.23.18")),
    ] {
        assert_findings(&project.engines_agree(&OPERATORS), &["return line.price - 1;"], &ILL_TYPED);
    }
}
