//! Every mutant parses, and none regroups the expression around it.

use std::sync::LazyLock;

use polymut::mutate::Catalogue;
use polymut::source::SourceFile;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use tree_sitter::Node;

use crate::support::{catalogue, file, samples};

static ALL: LazyLock<Catalogue> = LazyLock::new(|| catalogue("all"));
static SWAPS: LazyLock<Catalogue> = LazyLock::new(|| catalogue("arithmetic,shift,logical,nullish"));

struct Syntax {
    file: &'static str,
    /// A program with `EXPRESSION` in several places.
    program: &'static str,
    leaves: &'static [&'static str],
    prefixes: &'static [&'static str],
    infixes: &'static [&'static str],
}

const C_INFIXES: &[&str] =
    &["+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "&&", "||", "==", "/* c */ +"];
const SYNTAXES: [Syntax; 6] = [
    Syntax {
        file: "a.js",
        program: "function f() { g()\nx = EXPRESSION\nif (EXPRESSION) h(EXPRESSION); else return EXPRESSION }",
        leaves: &[
            "a", "1", "0x7f", "1e3", "''", "`t${a}`", "[a]", "a?.b", "a.trim()", "true", "(a ?? b)", "i++",
        ],
        prefixes: &["!", "- ", "~", "typeof "],
        infixes: C_INFIXES,
    },
    Syntax {
        file: "a.ts",
        program: "const f = (): number => { if (EXPRESSION) x += EXPRESSION; return EXPRESSION; };",
        leaves: &["a", "100n", "(a as T)", "f<T>(1)", "/^a+/", "{ a }.a", "(a >= b)"],
        prefixes: &["!", "- "],
        infixes: C_INFIXES,
    },
    Syntax {
        file: "a.py",
        program: "def f() -> int:\n\tg(EXPRESSION, k=1); h()\n\twhile EXPRESSION:\n\t\tx += EXPRESSION\n\treturn EXPRESSION\n",
        leaves: &[
            "a",
            "1_000",
            "2.5",
            "'é'",
            "r'\\d'",
            "f'{a}'",
            "[a]",
            "(a, b)",
            "a.lower()",
            "True",
            "(not a)",
        ],
        prefixes: &["-", "~"],
        infixes: &["+", "-", "*", "//", "%", "**", "<<", "&", "|", "and", "or", "<", "is not", "in"],
    },
    Syntax {
        file: "a.java",
        program: "class A { int f() { while (EXPRESSION) g(EXPRESSION); x += EXPRESSION; return EXPRESSION; } }",
        leaves: &["a", "1L", "017", "2.5f", "\"s\"", "(int) a", "a.trim()", "true", "(a > b)", "i--"],
        prefixes: &["!", "- ", "~"],
        infixes: C_INFIXES,
    },
    Syntax {
        file: "a.rs",
        program: "fn f() -> u8 { if EXPRESSION { g(EXPRESSION); } x += EXPRESSION; EXPRESSION }",
        leaves: &[
            "a",
            "1u8",
            "0b1_1",
            "2.5",
            "r#\"s\"#",
            "a.0",
            "a.trim()",
            "true",
            "(a as u8 > b)",
            "vec![1]",
        ],
        prefixes: &["!", "-"],
        infixes: &["+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "&&", "||"],
    },
    Syntax {
        file: "a.go",
        program: "package a\nfunc f() int { for ; EXPRESSION; i++ { g(EXPRESSION) }\nx += EXPRESSION\nreturn EXPRESSION }\n",
        leaves: &[
            "a",
            "1_0",
            "0o17",
            "2.5",
            "`s`",
            "p.x",
            "math.Abs(a - b)",
            "true",
            "(a > b)",
            "(<-c)",
            "(*p)",
        ],
        prefixes: &["!", "- ", "^"],
        infixes: C_INFIXES,
    },
];

fn expressions(syntax: &'static Syntax) -> impl Strategy<Value = String> {
    select(syntax.leaves).prop_map(str::to_owned).prop_recursive(3, 8, 2, |inner| {
        prop_oneof![
            4 => (inner.clone(), select(syntax.infixes), inner.clone()).prop_map(|(a, infix, b)| format!("{a} {infix} {b}")),
            1 => (select(syntax.prefixes), inner.clone()).prop_map(|(prefix, a)| format!("{prefix}{a}")),
            1 => inner.prop_map(|a| format!("({a})")),
        ]
    })
}

fn for_generated_programs(check: impl Fn(&SourceFile)) {
    for syntax in &SYNTAXES {
        let config =
            Config { cases: 30, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
        let outcome = TestRunner::new(config).run(&expressions(syntax), |expression| {
            check(&file(syntax.file, &syntax.program.replace("EXPRESSION", &expression)));
            Ok(())
        });
        outcome.unwrap();
    }
}

fn assert_mutants_parse(catalogue: &Catalogue, file: &SourceFile) {
    let found = catalogue.find(file);
    assert_eq!(found.skipped, [""; 0], "{}", file.text);
    for mutant in &found.mutants {
        let text = file.spliced(mutant);
        assert!(!file.language.parse(&text).root_node().has_error(), "{}: {text}", mutant.operator);
    }
}

/// The tree's nesting, without its tokens or parentheses.
fn outline(node: Node) -> String {
    let inside: String = node.named_children(&mut node.walk()).map(outline).collect();
    if node.kind() == "parenthesized_expression" { inside } else { format!("({inside})") }
}

#[test]
fn every_mutant_of_the_samples_parses() {
    for preset in Catalogue::presets() {
        let catalogue = catalogue(&preset);
        samples().iter().for_each(|file| assert_mutants_parse(&catalogue, file));
    }
}

#[test]
fn every_mutant_of_a_generated_program_parses() {
    for_generated_programs(|file| assert_mutants_parse(&ALL, file));
}

#[test]
fn a_swapped_operator_keeps_its_operands() {
    for_generated_programs(|file| {
        let outline = |text: &str| outline(file.language.parse(text).root_node());
        for mutant in SWAPS.find(file).mutants {
            let text = file.spliced(&mutant);
            assert_eq!(outline(&text), outline(&file.text), "{text}");
        }
    });
}
