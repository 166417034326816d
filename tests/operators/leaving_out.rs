//! What gets no mutant, and what gets one that is ignored.

use std::fs;
use std::path::Path;

use polymut::language::Language;
use polymut::source::SourceFile;

use crate::support::{file, find, mutated, samples};

fn ignored(operators: &str, name: &str, text: &str) -> Vec<Option<String>> {
    find(operators, &file(name, text)).mutants.into_iter().map(|mutant| mutant.ignored).collect()
}

#[test]
fn tests_and_generated_files_are_not_production() {
    let is_production = |path: &&str| Language::of(Path::new(path)).unwrap().is_production(Path::new(path));
    let production =
        "src/contest.ts lib/build/a.js app/latest.py src/main/java/shop/vendor/Test.java src/bin/a.rs";
    let others = "src/a.test.ts src/__tests__/a.js src/a.d.ts dist/a.js vite.config.ts app/test_a.py app/tests/a.py \
                  conftest.py a_pb2.py core/src/test/java/A.java tests/a.rs src/tests.rs benches/a.rs build.rs";
    assert_eq!(production.split(' ').find(|path| !is_production(path)), None);
    assert_eq!(others.split(' ').find(is_production), None);
}

#[test]
fn types_tests_and_macro_input_are_never_mutated() {
    for (name, text) in [
        (
            "a.ts",
            "import a from 'a'; type A = 'x' | 1; let b: -1; interface C { d: true }; declare const e = 1;",
        ),
        ("a.ts", "if (import.meta.vitest) { test('a', () => 1 + 1) }"),
        ("a.js", "'use strict'; export { a } from 'a'; const b = require;"),
        (
            "a.py",
            "'''Text.'''\nx: Literal['a']\nT = TypeVar('T')\nif TYPE_CHECKING:\n    y = 1\ntype Z = A | B",
        ),
        ("a.java", "@Size(max = 1 + 2) class A { @Generated int f() { return 1; } }"),
        (
            "a.rs",
            "#[cfg(test)] mod t { const A: u8 = 1; } #[tokio::test] fn f() { g(1); } struct B([u8; 2 + 2]); m!(1 + 1);",
        ),
        ("a.rs", "#![cfg(all(unix, test))] const A: u8 = 1;"),
    ] {
        assert_eq!(mutated("all", name, text), [""; 0]);
    }
    assert_eq!(mutated("number", "a.rs", "#[cfg(not(test))] const A: u8 = 1;").len(), 1);
}

#[test]
fn default_passes_over_noise() {
    for (name, text) in [
        (
            "a.js",
            "if (n > 1) { console.log('n', n + 1) } assert(n < 2, 'small'); throw new Error('bad ' + n)",
        ),
        (
            "a.py",
            "log.info('a')\nassert n > 1, 'b'\n__all__ = ['c']\nif __name__ == '__main__':\n    main(1)",
        ),
        ("a.java", "class A { List<B> b = new ArrayList<>(16); public int hashCode() { return 31 * n; } }"),
        ("a.rs", "fn f() -> V { debug_assert!(n > 1); Vec::with_capacity(n + 1).first().expect(\"one\") }"),
    ] {
        assert_eq!(mutated("default,-function-value", name, text), [""; 0]);
        assert!(!mutated("all", name, text).is_empty());
    }
}

#[test]
fn default_passes_over_what_comments_and_names_call_unimportant() {
    for (name, text) in [
        ("a.py", "def f():  # pragma: no cover\n    return a < 1"),
        (
            "a.py",
            "if a < 1:\n    raise AssertionError('no')\nBUFFER_SIZE = 4 * 1024\nf = deprecated(g, since='2')",
        ),
        ("a.py", "for a in b:\n    if a is None:\n        return a  # the fast path"),
        (
            "a.js",
            "// The old way.\n/* istanbul ignore next */\nf(1); const KEY = 'KEY'; if (Object.hasOwn) {}",
        ),
        ("a.java", "class E extends Exception { static String words(int n) { return \"a\" + n * 2; } }"),
        (
            "a.rs",
            "impl Drop for A { fn drop(&mut self) { dealloc(self.0, 1); } } const WIDE: bool = BYTES > 4;",
        ),
    ] {
        assert_eq!(mutated("default", name, text), [""; 0]);
        assert!(!mutated("all", name, text).is_empty());
    }
    // A comment at the end of the line above speaks of that line.
    assert_eq!(
        mutated("default", "a.py", "a = 1  # pragma: no cover\nb = 1"),
        ["a = 1  # pragma: no cover\nb = 2"]
    );
    assert!(
        !mutated("default", "a.rs", "impl Drop for A { fn drop(&mut self) { self.unlock(); } }").is_empty()
    );
}

#[test]
fn default_keeps_the_mutant_that_stands_for_the_others() {
    for (text, expected) in [
        ("if (a) b.delete(a);", &["if (false) b.delete(a);", "if (a) {}"][..]),
        ("x = a + 1 < b;", &["x = a + 1 <= b;", "x = true;", "x = false;", ";"]),
        ("n += m;", &[";"]),
        ("n &= m;", &["n |= m;"]),
        ("while (i < a.length) {}", &["while (false) {}"]),
        ("if (a.has('x')) {}", &["if (true) {}", "if (false) {}"]),
    ] {
        let (mut found, mut expected) = (mutated("default", "a.js", text), expected.to_vec());
        found.sort();
        expected.sort_unstable();
        assert_eq!(found, expected);
    }
}

#[test]
fn every_line_end_gives_the_same_mutants() {
    for file in samples() {
        let text = format!("{}\n", file.text);
        let expected = mutated("all", &file.name, &text);
        for end in if file.language.takes_lone_cr_for_space() { &["\r\n"][..] } else { &["\r\n", "\r"] } {
            let found = mutated("all", &file.name, &text.replace('\n', end));
            assert_eq!(found.iter().map(|text| text.replace(end, "\n")).collect::<Vec<_>>(), expected);
        }
    }
}

#[test]
fn an_unknown_name_in_a_comment_gets_a_note() {
    let text =
        "a = 1\n# polymut: disable-next-line number, boundry -- tuned\n# polymut: disable regex, MATH\n";
    let notes = find("number", &file("a.py", text)).notes;
    assert_eq!(
        notes,
        ["2: there is no operator `boundry`; did you mean `boundary`? A reason goes after `--`"]
    );
}

#[test]
fn the_cargo_mutants_preset_passes_over_modules_that_a_macro_declares() {
    let dir = tempfile::tempdir().unwrap();
    fs::create_dir(dir.path().join("unix")).unwrap();
    let root = "mod plain; mod both; cfg_if! { if #[cfg(unix)] { mod unix; mod both; } }";
    fs::write(dir.path().join("lib.rs"), root).unwrap();
    fs::write(dir.path().join("unix/mod.rs"), "pub mod inner;").unwrap();
    let has_mutants = |operators, name: &str| {
        let file = SourceFile { path: dir.path().join(name), ..file(name, "fn f() -> bool { g() }") };
        !find(operators, &file).mutants.is_empty()
    };
    let names = ["plain.rs", "both.rs", "unix/mod.rs", "unix/inner.rs"];
    assert_eq!(names.map(|name| has_mutants("cargo-mutants", name)), [true, true, false, false]);
    assert_eq!(names.map(|name| has_mutants("all", name)), [true; 4]);
}

#[test]
fn one_program_is_one_mutant() {
    assert_eq!(mutated("boolean,condition", "a.js", "if (true) a"), ["if (false) a"]);
    assert_eq!(mutated("empty-block,delete-statement", "a.js", "if (a) { b(); }"), ["if (a) {}"]);
}

#[test]
fn equivalence_is_claimed_only_with_a_proof() {
    let java = |body: &str| format!("class A {{ int f(int a, int b, double c, double d) {{ {body} }} }}");
    for (operator, name, text, proven) in [
        ("arithmetic", "a.java", java("return c * 1;"), true),
        ("arithmetic", "a.java", java("return a + 0;"), true),
        ("arithmetic", "a.java", java("return c + 0;"), false),
        ("boundary", "a.java", java("return a < b ? b : a;"), true),
        ("boundary", "a.java", java("if (a > b) { b = a; } return b;"), true),
        ("boundary", "a.java", java("return c < d ? c : d;"), false),
        ("boundary", "a.java", java("return a < b ? a : c;"), false),
        ("arithmetic", "a.js", "y = x * 1".into(), true),
        ("arithmetic", "a.py", "y = x * 1".into(), false),
        ("arithmetic", "a.rs", "fn f(x: u8) -> u8 { x * 1 }".into(), true),
        ("arithmetic", "a.rs", "fn f(x: u8) -> M { for x in ms { return x * 1 } }".into(), false),
        ("delete-statement", "a.py", "def f():\n    return".into(), true),
        ("delete-statement", "a.js", "function f() { if (a) return; }".into(), false),
    ] {
        let reason = ignored(operator, name, &text).remove(0);
        assert_eq!(reason.is_some_and(|reason| reason.starts_with("equivalent: ")), proven, "{text}");
    }
    assert_eq!(ignored("stryker", "a.js", "y = x * 1"), [None]);
}

#[test]
fn comments_disable_mutants() {
    let why = |reason: &str| Some(reason.to_owned());
    let text = "a = 1\n# polymut: disable-next-line -- tuned\nb = 1\nc = 1\n# polymut: disable\nd = 1\n# polymut: enable\ne = 1";
    let expected = [None, why("tuned"), None, why("disabled by a comment"), None];
    assert_eq!(ignored("number", "a.py", text), expected);
    assert_eq!(ignored("number", "a.py", &text.replace('\n', "\r\n")), expected);
    assert_eq!(ignored("number", "a.py", &text.replace('\n', "\r")), expected);

    let text = "/* polymut: disable boundary, shift -- noisy */ const X: bool = a < 1;";
    assert_eq!(ignored("boundary,number", "a.rs", text), [why("noisy"), None]);
    assert_eq!(ignored("number", "a.js", "x = '// polymut: disable' + 1"), [None]);
}

#[test]
fn the_peers_comments_work_too() {
    let off = |reasons: Vec<Option<String>>| reasons.iter().map(Option::is_some).collect::<Vec<_>>();
    let text = "// Stryker disable next-line StringLiteral: a label\nf('a', true)\nf('b')";
    assert_eq!(off(ignored("stryker", "a.js", text)), [true, false, false]);
    let text = "a = 1  # pragma: no mutate\nif b:  # pragma: no mutate block\n    c = 1\n\n    d = 1\ne = 1";
    assert_eq!(off(ignored("number", "a.py", text)), [true, true, true, false]);
    let text = "a = f(1,\n  2,\n  3)  # pragma: no cover, no mutate\n# pragma: no mutate: start\nb = 1\n# pragma: no mutate end\nc = 1";
    assert_eq!(off(ignored("number", "a.py", text)), [true, false, true, true, false]);

    // Stryker's names hold under any preset, and its next line is that of the next code.
    let text = "// Stryker disable next-line EqualityOperator\n// eslint-disable-next-line\nf(a < 1)";
    assert_eq!(off(ignored("boundary,number", "a.js", text)), [true, false]);
    let text = "// Stryker disable all\nf(1)\n// Stryker restore next-line all\nf(2)\nf(3)";
    assert_eq!(off(ignored("number", "a.js", text)), [true, false, true]);
}

#[test]
fn a_function_that_does_not_parse_is_skipped_by_name() {
    let found =
        find("number", &file("a.js", "class A {\n  bad() { return 1 +* 2 }\n  good() { return 3 }\n}"));
    assert_eq!(found.skipped, ["`A.bad` does not parse at line 2"]);
    assert_eq!(found.mutants.iter().map(|mutant| &mutant.replacement).collect::<Vec<_>>(), ["4"]);
}

#[test]
fn generated_and_deep_files_are_skipped_whole() {
    for (text, reason) in [
        ("// Code generated by protoc. DO NOT EDIT.\nx = 1".to_owned(), "it is generated"),
        (format!("x = {}1{}", "(".repeat(50_000), ")".repeat(50_000)), "its syntax nests more than 1000"),
    ] {
        let found = find("all", &file("a.js", &text));
        assert!(found.mutants.is_empty() && found.skipped[0].starts_with(reason), "{:?}", found.skipped);
    }
}

#[test]
fn syntax_that_is_newer_than_its_grammar_costs_no_mutant() {
    for (name, text) in [
        ("a.py", "lazy import a\nlazy from b import c\nd = [*[x, y] for x in a + b]\n"),
        ("a.py", "match a + b:\n    case +1:\n        c = {**x for x in d}\n"),
        (
            "a.go",
            "package a\nfunc (s S) Map[T ~[]int](a, b int) *int { _ = new([]int); return new(a + b) }\n",
        ),
        ("a.js", "export { x } from './x.json' with { type: 'json' };\nf(import.source('y'), a + b);"),
        ("a.ts", "export type * from 'x';\nfor (using r of s) { await using q: Q = a + b; }"),
    ] {
        assert!(mutated("arithmetic", name, text).contains(&text.replace("a + b", "a - b")), "{text}");
    }
}

#[test]
fn a_java_guard_is_forced_in_a_way_that_compiles() {
    let text = "class A { void f(Object o) { switch (o) { case Long n when n > 0 -> g(); default -> {} } } }";
    let forced = ["Boolean.TRUE", "Boolean.FALSE"].map(|value| text.replace("n > 0", value));
    assert_eq!(mutated("condition", "A.java", text), forced);
}
