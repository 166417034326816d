//! A replacement changes one thing, and reads the same wherever it stands.

use crate::support::{file, find, mutated};

#[test]
fn parentheses_appear_only_where_the_grouping_would_change() {
    assert_eq!(mutated("logical", "a.js", "x = a && b && c"), ["x = a && b || c", "x = (a || b) && c"]);
    assert_eq!(mutated("logical", "a.py", "x = a or b or c"), ["x = (a or b) and c", "x = a and b or c"]);
    assert_eq!(mutated("nullish", "a.js", "x = a ?? b ?? c"), ["x = (a ?? b) && c", "x = (a && b) ?? c"]);
    assert_eq!(mutated("insert-not", "a.py", "x = y if a + b else z"), ["x = y if not a + b else z"]);
    assert_eq!(mutated("insert-not", "a.js", "x = a + b ? y : z"), ["x = !(a + b) ? y : z"]);
}

#[test]
fn cargo_mutants_regroups_as_the_peer_does() {
    let regrouped = mutated("cargo-mutants", "a.rs", "const X: u8 = a - b - c;");
    assert!(regrouped.contains(&"const X: u8 = a - b / c;".to_owned()), "{regrouped:?}");
}

#[test]
fn tokens_do_not_run_together() {
    assert_eq!(mutated("arithmetic", "a.js", "x = a+-b")[0], "x = a- -b");
    assert_eq!(mutated("remove-not", "a.js", "() => { return!a }"), ["() => { return a }"]);
    assert_eq!(mutated("shift", "a.rs", "const X: u8 = a as u8 >> 1;"), ["const X: u8 = (a as u8) << 1;"]);
}

#[test]
fn a_statement_still_starts_as_an_expression() {
    assert_eq!(mutated("remove-not", "a.js", "!function () {}()"), ["(function () {}())"]);
    assert_eq!(mutated("logical", "a.js", "f()\na && b && c()")[1], "f()\n;(a || b) && c()");
    assert_eq!(mutated("swap-statements", "a.js", "a()\nb()"), ["b(); a();"]);
}

#[test]
fn what_the_grammar_misreads_is_replaced_whole() {
    for (name, text, whole) in [
        ("a.ts", "x = a + b! * c;", "a + b! * c"),
        ("a.ts", "x = a || b as T && c;", "a || b as T && c"),
        ("a.py", "x = a ^ b & c", "a ^ b & c"),
        ("a.py", "x = a & b ^ c", "a & b ^ c"),
        ("a.py", "x = await a ** b", "await a ** b"),
    ] {
        let mutants = find("arithmetic,logical,bitwise,condition", &file(name, text)).mutants;
        assert!(!mutants.is_empty(), "{text}");
        for mutant in mutants {
            assert_eq!(&text[mutant.span], whole, "{}", mutant.replacement);
        }
    }
    assert_eq!(mutated("boundary", "a.ts", "x = sql<Row>`text`;"), [""; 0]);
    assert_eq!(mutated("arithmetic", "a.py", "x = [*a + b]"), [""; 0]);
}

#[test]
fn comments_may_stand_anywhere() {
    assert_eq!(mutated("boundary", "a.js", "x = a /* < */ < b"), ["x = a /* < */ <= b"]);
    assert_eq!(
        mutated("condition", "a.py", "x = (a if # why\n b else c)")[0],
        "x = (a if # why\n True else c)"
    );
}

#[test]
fn a_quantifier_goes_with_its_laziness() {
    assert_eq!(mutated("regex", "a.js", "f(/a+?b/)"), ["f(/ab/)"]);
}
