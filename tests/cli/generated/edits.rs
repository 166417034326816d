//! Seeded random edits to source, tests, data and config, after each of which the cache must change no verdict.

use std::fs;

use fastrand::Rng;

use crate::support::{Project, Run};

const FUNCTIONS: usize = 4;
const TEST_FILES: [&str; 2] = ["a", "b"];

/// `if x > limit { return callee(x) + step }; return x * factor`. The last has no callee.
#[derive(Clone, Copy)]
struct Function {
    limit: i64,
    step: i64,
    factor: i64,
    callee: usize,
}

/// It passes while the result is at least `least` less the data file's number.
struct Test {
    file: &'static str,
    name: usize,
    function: usize,
    input: i64,
    least: i64,
}

struct Shop {
    rng: Rng,
    functions: Vec<Function>,
    tests: Vec<Test>,
    slack: i64,
    /// The config leaves out this file's tests.
    skipped: Option<&'static str>,
    made: usize,
}

/// Each template's `{name}`s are filled in.
struct Spelling {
    source: (&'static str, &'static str),
    tests: (&'static str, &'static str, &'static str),
    config: (&'static str, &'static str),
}

const PYTHON: Spelling = Spelling {
    source: (
        "shop.py",
        "def f{n}(x):\n    if x > {limit}:\n        return {call} + {step}\n    return x * {factor}\n\n",
    ),
    tests: (
        "test_{file}.py",
        "import pathlib, shop\n\ndef test_loads():\n    pass\n\n",
        "def test_{name}():\n    assert shop.f{n}({input}) >= {least} - int(pathlib.Path('slack').read_text())\n\n",
    ),
    config: ("pytest.ini", "[pytest]\naddopts = --ignore test_{file}.py\n"),
};

const JAVASCRIPT: Spelling = Spelling {
    source: (
        "shop.js",
        "function f{n}(x) {\n  if (x > {limit}) return {call} + {step};\n  return x * {factor};\n}\nexports.f{n} = f{n};\n",
    ),
    tests: (
        "test/test_{file}.js",
        "const shop = require('../shop'), { ok } = require('assert'), fs = require('fs');\nit('loads', () => {});\n",
        "it('{name}', () => ok(shop.f{n}({input}) >= {least} - fs.readFileSync('slack', 'utf8')));\n",
    ),
    config: (".mocharc.json", r#"{"ignore": "test/test_{file}.js"}"#),
};

const RUST: Spelling = Spelling {
    source: (
        "src/lib.rs",
        "pub fn f{n}(x: i64) -> i64 {\n    if x > {limit} {\n        return {call} + {step};\n    }\n    x * {factor}\n}\n",
    ),
    tests: (
        "tests/test_{file}.rs",
        "#[test]\nfn loads() {}\n",
        "#[test]\nfn t{name}() { assert!(program::f{n}({input}) >= {least} - include_str!(\"../slack\").parse::<i64>().unwrap()) }\n",
    ),
    config: (
        "Cargo.toml",
        "[package]\nname = 'program'\nedition = '2021'\n[lib]\ndoctest = false\n[workspace]\n[[test]]\nname = 'test_{file}'\ntest = false\n",
    ),
};

fn fill(template: &str, values: &[(&str, String)]) -> String {
    values
        .iter()
        .fold(template.into(), |text: String, (name, value)| text.replace(&format!("{{{name}}}"), value))
}

impl Shop {
    fn new(seed: u64) -> Self {
        let (rng, functions, tests) = (Rng::with_seed(seed), Vec::new(), Vec::new());
        let mut shop = Self { rng, functions, tests, slack: 0, skipped: None, made: 0 };
        shop.functions = (0..FUNCTIONS).map(|number| shop.function(number)).collect();
        (0..4).for_each(|_| shop.add_test());
        shop
    }

    fn function(&mut self, number: usize) -> Function {
        let rng = &mut self.rng;
        Function {
            limit: rng.i64(3..7),
            step: rng.i64(1..5),
            factor: rng.i64(1..5),
            callee: rng.usize(number + 1..=FUNCTIONS),
        }
    }

    fn result(&self, number: usize, x: i64) -> i64 {
        match self.functions.get(number) {
            Some(function) if x > function.limit => self.result(function.callee, x) + function.step,
            Some(function) => x * function.factor,
            None => x,
        }
    }

    fn add_test(&mut self) {
        let (function, input) = (self.rng.usize(..FUNCTIONS), self.rng.i64(1..8));
        let (file, least) =
            (TEST_FILES[self.rng.usize(..2)], self.result(function, input) - self.rng.i64(0..6));
        self.made += 1;
        self.tests.push(Test { file, name: self.made, function, input, least });
    }

    fn edit(&mut self) {
        let (function, test) = (self.rng.usize(..FUNCTIONS), self.rng.usize(..self.tests.len()));
        match self.rng.u8(..10) {
            0..5 => self.functions[function] = self.function(function),
            5 if self.tests.len() > 2 => drop(self.tests.remove(test)),
            5 | 6 => self.add_test(),
            7 => self.tests[test].least += self.rng.i64(-9..9),
            8 => self.slack = self.rng.i64(0..4),
            _ => self.skipped = [None, Some("b")][usize::from(self.skipped.is_none())],
        }
        for at in 0..self.tests.len() {
            let Test { function, input, least, .. } = self.tests[at];
            self.tests[at].least = least.min(self.result(function, input));
        }
    }

    fn save(&self, project: &Project, Spelling { source, tests, config }: &Spelling) {
        let function = |(number, Function { limit, step, factor, callee }): (usize, &Function)| {
            let call = if *callee < FUNCTIONS { format!("f{callee}(x)") } else { "x".into() };
            let numbers = [("limit", limit), ("step", step), ("factor", factor)]
                .map(|(name, it)| (name, it.to_string()));
            fill(&fill(source.1, &numbers), &[("n", number.to_string()), ("call", call)])
        };
        project.write(source.0, String::from_iter(self.functions.iter().enumerate().map(function)));
        for file in TEST_FILES {
            let own = self.tests.iter().filter(|test| test.file == file).map(|test| {
                let (names, numbers) = (
                    [("name", test.name), ("n", test.function)],
                    [("input", test.input), ("least", test.least)],
                );
                fill(
                    &fill(tests.2, &names.map(|(name, it)| (name, it.to_string()))),
                    &numbers.map(|(name, it)| (name, it.to_string())),
                )
            });
            project
                .write(fill(tests.0, &[("file", file.into())]), tests.1.to_owned() + &String::from_iter(own));
        }
        project.write(fill(tests.0, &[("file", "none".into())]), "").write("slack", self.slack.to_string());
        project.write(config.0, fill(config.1, &[("file", self.skipped.unwrap_or("none").into())]));
    }
}

fn cache_changes_no_verdict(project: Project, spelling: &Spelling, edits: usize) {
    let (mut shop, mut reused) = (Shop::new(1), 0);
    let findings = |run: &Run| {
        Vec::from_iter(run.mutants.iter().map(|it| (it.line, it.mutated.clone(), it.status.clone())))
    };
    for edit in 0..=edits {
        shop.save(&project, spelling);
        let cached = project.run(&[]);
        // The forced run must not mend the cache for the next edit.
        let (verdicts, aside) =
            (project.home.path().join("cache/verdicts"), project.home.path().join("aside"));
        fs::rename(&verdicts, &aside).unwrap();
        assert_eq!(findings(&cached), findings(&project.run(&["--force"])), "after edit {edit}");
        fs::remove_dir_all(&verdicts).and_then(|()| fs::rename(&aside, &verdicts)).unwrap();
        let count = cached.mutants.iter().filter(|mutant| mutant.is_reused()).count();
        reused += usize::from(0 < count && count < cached.mutants.len());
        shop.edit();
    }
    println!("{reused} of {edits} edits left some verdicts and not all");
    assert!(reused > 0);
}

#[test]
fn a_few() {
    cache_changes_no_verdict(crate::python::project(), &PYTHON, 4);
    cache_changes_no_verdict(crate::node::project(), &JAVASCRIPT, 4);
}

#[test]
#[ignore = "slow"]
fn exhaustively() {
    cache_changes_no_verdict(crate::python::project(), &PYTHON, 85);
    cache_changes_no_verdict(crate::node::project(), &JAVASCRIPT, 95);
    cache_changes_no_verdict(crate::cargo::project(), &RUST, 20);
}
