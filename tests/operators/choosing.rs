//! The list of operators, users' own among them, and what a mutant says of itself.

use std::fs;

use polymut::language::Language;
use polymut::mutate::{Catalogue, Found};

use crate::support::{catalogue, file, find, mutated};

fn own(query: &str) -> Result<Catalogue, String> {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("money.scm"), query).unwrap();
    Catalogue::select(&["money.scm".to_owned()], dir.path()).map_err(|error| error.to_string())
}

fn replacements(found: Found) -> Vec<String> {
    found.mutants.into_iter().map(|mutant| mutant.replacement).collect()
}

#[test]
fn a_minus_removes_an_operator_by_our_name_or_a_peers() {
    assert_eq!(mutated("boundary,number,-number", "a.js", "x = a < 1"), ["x = a <= 1"]);
    assert_eq!(mutated("-number", "a.js", "f(a + 1)"), [";", "f(a - 1)"]);
    assert_eq!(mutated("stryker,-ConditionalExpression", "a.js", "x = a < 1"), ["x = a <= 1", "x = a >= 1"]);
}

#[test]
fn an_unknown_name_gets_the_nearest() {
    let error = Catalogue::select(&["boundry".to_owned()], "/".as_ref()).err().unwrap();
    assert!(error.to_string().contains("did you mean `boundary`?"), "{error}");
}

#[test]
fn only_pit_needs_the_compiler() {
    let java = Language::named("java").unwrap();
    let needing: Vec<_> =
        Catalogue::presets().into_iter().filter(|name| catalogue(name).needs_facts(java)).collect();
    assert_eq!(needing, ["pit"]);
}

#[test]
fn a_users_operator_over_shared_kinds_serves_every_language() {
    let catalogue = own(r#"((branch condition: (_) @mutate) (#replace! "true"))"#).unwrap();
    for (name, text, expected) in [
        ("a.ts", "if (a) b();", "true"),
        ("a.py", "if a: b()", "True"),
        ("a.java", "class A { void f() { if (a) b(); } }", "true"),
        ("a.rs", "fn f() { if a { b() } }", "true"),
    ] {
        let found = catalogue.find(&file(name, text));
        assert_eq!(&*found.mutants[0].operator, "money");
        assert_eq!(replacements(found), [expected]);
    }
}

#[test]
fn a_users_operator_can_name_a_grammars_own_nodes() {
    let query = r#"((member_expression property: (property_identifier) @mutate) (#swap! "net" "gross"))
                   ((binary_operator) @mutate (#swap! "-" "*"))"#;
    let catalogue = own(query).unwrap();
    assert_eq!(replacements(catalogue.find(&file("a.js", "f(a.net, a.tax)"))), ["gross"]);
    assert_eq!(replacements(catalogue.find(&file("a.py", "a + b - c"))), ["(a + b) * c"]);
}

#[test]
fn a_broken_operator_is_located() {
    for (query, expected) in [
        ("; Money.\n((number) @mutate\n  (#replace! \"0\")", "money.scm:2:1: this `(` is never closed"),
        ("((nunber) @mutate (#replace! \"0\"))", "money.scm:1:3: no language has `nunber`"),
        ("((number) (#replace! \"0\"))", "money.scm:1:1: this pattern captures nothing as @mutate"),
        ("((number) @mutate (#swap! \"0\"))", "money.scm:1:19: #swap! takes a token and what it becomes"),
        ("((number) @mutate (#eq? @other \"0\"))", "money.scm:1:25: nothing is captured as @other"),
        ("((number) @mutate (#match? @mutate \"(\"))", "money.scm:1:19: #match? has a regex parse error"),
        (
            "; Money.\n; Languages: cobol\n((number) @mutate (#replace! \"0\"))",
            "money.scm:2:3: there is no language `cobol`",
        ),
        ("", "money.scm:1:1: the file holds no pattern"),
    ] {
        let error = own(query).err().unwrap();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn ids_outlast_changes_to_other_functions_and_to_line_endings() {
    let ids = |text: &str| -> Vec<String> {
        let mutants = find("all", &file("a.py", text)).mutants.into_iter();
        mutants
            .filter(|mutant| mutant.function.as_deref() == Some("Cart.total"))
            .map(|mutant| mutant.id)
            .collect()
    };
    let total = "class Cart:\n    def total(self):\n        return a + 1, a + 1\n";
    let mut before = ids(total);
    assert_eq!(before, ids(&format!("def other():\n    return a + 1\n\n{total}").replace('\n', "\r\n")));
    let count = before.len();
    before.sort();
    before.dedup();
    assert!(count > 4 && before.len() == count);
}

#[test]
fn an_id_names_one_mutant_whatever_the_operators() {
    let file = file("a.js", "log.info(1); x = [1]; y = 1");
    let all = find("all", &file).mutants;
    for mutant in find("default", &file).mutants {
        let same = all.iter().find(|other| other.id == mutant.id).unwrap();
        assert_eq!((&same.span, &same.replacement), (&mutant.span, &mutant.replacement));
    }
}

#[test]
fn mutants_are_stateful_where_their_function_writes_what_outlives_it() {
    for (name, text) in [
        (
            "a.js",
            "let n; function writes() { n = 1 } function own() { let n; n = 1 } function reads() { return n + 1 }",
        ),
        (
            "a.js",
            "(function () { const seen = []; function writes() { seen.push(1) } function reads() { return 1 } })()",
        ),
        ("a.py", "seen = {}\ndef writes(k):\n    seen[k] = 1\ndef own():\n    seen = {}\n    seen[k] = 1\n"),
        ("a.py", "def writes():\n    global n\n    n = 1\ndef own():\n    n = 1\n"),
        ("a.java", "class A { static int n; int m; void writes() { n += 1; } void own() { m += 1; } }"),
        ("a.rs", "static N: AtomicU8 = A; fn writes() { N.store(1, O); } fn own() -> u8 { 1 }"),
    ] {
        for mutant in find("number", &file(name, text)).mutants {
            assert_eq!(mutant.stateful, mutant.function.unwrap().ends_with("writes"), "{text}");
        }
    }
}
