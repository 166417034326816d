//! A generated program and its tests, in each language. `$0`, `$1` and so on stand for a form's parts.

use super::program::{Condition, Program, Step, VARIABLES, Value};

pub struct Spelling {
    pub source_path: &'static str,
    pub tests_path: &'static str,
    /// With the constant, the lazy value and the functions.
    source: &'static str,
    function: &'static str,
    change: &'static str,
    branch: &'static str,
    early_return: &'static str,
    repeat: &'static str,
    /// And, or, not.
    logic: [&'static str; 3],
    tests: &'static str,
    /// With its number, the call, and the range.
    check: &'static str,
}

pub const JAVASCRIPT: Spelling = Spelling {
    source_path: "src/program.js",
    tests_path: "test/program.test.js",
    source: "const BASE = $0;\nlet kept = null;\nfunction lazy() {\n    if (kept === null) {\n        kept = $1;\n    }\n    return kept;\n}\n$2",
    function: "function f$0(a, b) {\n    let total = a;\n$1    return total;\n}\nexports.f$0 = f$0;\n",
    change: "total $0 $1;\n",
    branch: "if ($0) {\n$1} else {\n$2}\n",
    early_return: "if ($0) return $1;\n",
    repeat: "for (let turn = 0; turn < $0; turn++) {\n$1}\n",
    logic: ["&&", "||", "!"],
    tests: "const assert = require('assert');\nconst program = require('../src/program');\n$0",
    check: "it('case $0', () => { const value = program.$1; assert(value >= $2 && value <= $3); });\n",
};

pub const PYTHON: Spelling = Spelling {
    source_path: "program.py",
    tests_path: "test_program.py",
    source: "BASE = $0\nkept = None\ndef lazy():\n    global kept\n    if kept is None:\n        kept = $1\n    return kept\n$2",
    function: "def f$0(a, b):\n    total = a\n$1    return total\n",
    change: "total $0 $1\n",
    branch: "if $0:\n$1else:\n$2",
    early_return: "if $0:\n    return $1\n",
    repeat: "turn = 0\nwhile turn < $0:\n$1    turn += 1\n",
    logic: ["and", "or", "not "],
    tests: "import program\n$0",
    check: "def test_$0():\n    assert $2 <= program.$1 <= $3\n",
};

pub const JAVA: Spelling = Spelling {
    source_path: "src/main/java/Program.java",
    tests_path: "src/test/java/ProgramTest.java",
    source: "class Program {\nstatic long BASE = $0;\nstatic long kept = -1;\nstatic long lazy() {\n    if (kept < 0) {\n        kept = $1;\n    }\n    return kept;\n}\n$2}\n",
    function: "static long f$0(long a, long b) {\n    long total = a;\n$1    return total;\n}\n",
    repeat: "for (long turn = 0; turn < $0; turn++) {\n$1}\n",
    tests: "import org.junit.jupiter.api.*;\nclass ProgramTest {\n$0}\n",
    check: "@Test void case$0() { long value = Program.$1; Assertions.assertTrue(value >= $2 && value <= $3); }\n",
    ..JAVASCRIPT
};

pub const RUST: Spelling = Spelling {
    source_path: "src/lib.rs",
    tests_path: "tests/program.rs",
    source: "const BASE: i64 = $0;\nstatic KEPT: std::sync::OnceLock<i64> = std::sync::OnceLock::new();\nfn lazy() -> i64 {\n    *KEPT.get_or_init(|| $1)\n}\n$2",
    function: "pub fn f$0(a: i64, b: i64) -> i64 {\n    let mut total = a;\n$1    total\n}\n",
    branch: "if $0 {\n$1} else {\n$2}\n",
    early_return: "if $0 {\n    return $1;\n}\n",
    repeat: "let mut turn: i64 = 0;\nwhile turn < $0 {\n$1    turn += 1;\n}\n",
    tests: "$0",
    check: "#[test] fn case_$0() { assert!(($2..=$3).contains(&program::$1)); }\n",
    ..JAVASCRIPT
};

fn fill(form: &str, parts: &[&dyn ToString]) -> String {
    parts
        .iter()
        .enumerate()
        .fold(form.into(), |text, (at, part)| text.replace(&format!("${at}"), &part.to_string()))
}

fn value(of: &Value) -> String {
    let operand = |of: &Value| match of {
        Value::Arithmetic(..) => format!("({})", value(of)),
        _ => value(of),
    };
    match of {
        Value::Number(number) => number.to_string(),
        Value::Variable(variable) => VARIABLES[*variable].into(),
        Value::Constant => "BASE".into(),
        Value::Lazy => "lazy()".into(),
        Value::Arithmetic(left, operator, right) => {
            format!("{} {operator} {}", operand(left), operand(right))
        }
        Value::Call(function, a, b) => format!("f{function}({}, {})", value(a), value(b)),
    }
}

impl Spelling {
    pub fn source(&self, program: &Program) -> String {
        let function =
            |(number, steps): (usize, &Vec<Step>)| fill(self.function, &[&number, &self.block(steps)]);
        let functions: String = program.functions.iter().enumerate().map(function).collect();
        fill(self.source, &[&value(&program.constant), &value(&program.lazy), &functions])
    }

    pub fn tests(&self, program: &Program) -> String {
        let checks = program.checks.iter().enumerate().map(|(number, check)| {
            fill(self.check, &[&number, &value(&check.call), &check.range.0, &check.range.1])
        });
        fill(self.tests, &[&checks.collect::<String>()])
    }

    fn condition(&self, of: &Condition) -> String {
        let [and, or, not] = self.logic;
        match of {
            Condition::Compare(left, operator, right) => {
                format!("{} {operator} {}", value(left), value(right))
            }
            Condition::Both(one, other) => format!("{} {and} {}", self.condition(one), self.condition(other)),
            Condition::Either(one, other) => {
                format!("{} {or} {}", self.condition(one), self.condition(other))
            }
            Condition::Not(condition) => format!("{not}({})", self.condition(condition)),
        }
    }

    fn block(&self, steps: &[Step]) -> String {
        let step = |step: &Step| match step {
            Step::Change(operator, to) => fill(self.change, &[operator, &value(to)]),
            Step::If(condition, then, otherwise) => {
                fill(self.branch, &[&self.condition(condition), &self.block(then), &self.block(otherwise)])
            }
            Step::ReturnIf(condition, result) => {
                fill(self.early_return, &[&self.condition(condition), &value(result)])
            }
            Step::Repeat(times, body) => fill(self.repeat, &[times, &self.block(body)]),
        };
        steps.iter().map(step).collect::<String>().lines().flat_map(|line| ["    ", line, "\n"]).collect()
    }
}
