//! Mutants in, switches out.

use std::collections::HashSet;
use std::fmt::Write;
use std::iter::successors;

use polymut::source::{Mutant, SourceFile};
use polymut::verdict::MutantRef;
use polymut::weave::{Loom, Place, Woven};
use tree_sitter::Node;

use crate::support::{describe, file, loom, samples, with_mutants};

const PROGRAMS: [(&str, &str); 4] = [
    (
        "shop.js",
        "const RATE = 2 * 3;\nconst tools = require('a' + 'b');\nfunction fee(net, isRush = false) {\n  \
        for (let at = 0; at < net; at++) {\n    pay(at); // each\n  }\n  return !isRush && (net >= 10) ? 'low' : true;\n}\n",
    ),
    (
        "shop.py",
        "RATE = 2 * 3\n\ndef fee(net, is_rush=False):\n    \"\"\"Doc.\"\"\"\n    while net > 10:\n        \
        net -= (1 +  # each\n            RATE)\n    return not is_rush or net / 2\n\nclass Till:\n    def open(self):\n        return 'x'\n",
    ),
    (
        "Shop.java",
        "class Shop {\n  int fee(int net) {\n    while (net > 10) { net--; }\n    return net * 2;\n  }\n}\n",
    ),
    (
        "shop.rs",
        "const RATE: u32 = 2 * 3;\nfn fee(mut net: u32) -> u32 {\n    while net > 10 { net -= 1; }\n    net * RATE\n}\n",
    ),
];

fn all_samples() -> Vec<SourceFile> {
    let ended = |file: SourceFile| {
        let comment = if file.language.is("python") { "#" } else { "//" };
        SourceFile { text: format!("{}{comment} the end\n", file.text), ..file }
    };
    samples().into_iter().map(|file| with_mutants("all", ended(file))).collect()
}

#[test]
fn each_languages_text_places_and_questions() {
    for (name, text) in PROGRAMS {
        let files = [with_mutants("default,string", file(name, text))];
        let (loom, file) = (loom(&files), &files[0]);
        let (inquiries, mut shown) = (loom.inquiries(0, |_| true), loom.weave(0).text);
        for (mutant, _) in loom.places() {
            let form = loom.host(mutant).map_or("spliced", |(form, _)| form);
            let asked = inquiries.iter().find(|inquiry| inquiry.mutant == mutant);
            let asked = asked.map(|asked| format!(" {:?} {:?}", asked.question, asked.probe));
            let change = describe(file, &file.mutants[mutant.index]);
            write!(shown, "\n{change}  ({form}){}", asked.unwrap_or_default()).unwrap();
        }
        for function in loom.outline(0).functions {
            write!(shown, "\nentry {} at {:?}: {:?}", function.entry, function.span, function.free).unwrap();
        }
        insta::assert_snapshot!(name, shown);
    }
}

#[test]
fn woven_samples_parse_and_keep_their_lines() {
    let files = all_samples();
    let loom = loom(&files);
    for (index, file) in files.iter().enumerate() {
        for text in [loom.weave(index).text, loom.bare(index)] {
            let last_line = |text: &str| text.lines().position(|line| line.ends_with(" the end"));
            assert_eq!(last_line(&text), last_line(&file.text), "{}", file.name);
            let tree = file.language.parse(&text);
            let faults = successors(Some(tree.root_node()), |node| {
                node.children(&mut node.walk()).find(Node::has_error)
            });
            assert_eq!(faults.filter(Node::has_error).last().map(|node| &text[node.byte_range()]), None);
        }
    }
}

#[test]
fn every_switch_and_entry_has_a_number_of_its_own() {
    let files = all_samples();
    let loom = loom(&files);
    let switches = HashSet::<_>::from_iter(loom.hosted().iter().map(|it| (it.switch.0, it.switch.1)));
    let hosted = loom.places().filter(|(_, place)| matches!(place, Place::Hosted { .. }));
    assert_eq!(switches.len(), hosted.count());
    assert!(switches.iter().all(|&(site, arm)| site < loom.first_entry() && arm > 0));
    let functions = (0..files.len()).flat_map(|file| loom.outline(file).functions);
    let entries = functions.map(|function| function.entry as usize);
    assert!(entries.eq(loom.first_entry() as usize..loom.sites()));
}

#[test]
fn an_outline_holds_all_of_its_file() {
    let files = all_samples();
    let loom = loom(&files);
    for (index, file) in files.iter().enumerate() {
        let outline = loom.outline(index);
        let functions = outline.functions.iter().map(|function| &file.text[function.span.clone()]);
        let parts = outline.skeleton.iter().zip(functions.chain([""])).flat_map(|(one, other)| [one, other]);
        assert_eq!(String::from_iter(parts), file.text);
    }
}

#[test]
fn a_splice_keeps_loop_counters_unless_its_file_is_unwoven() {
    let files = [with_mutants("boundary", file("a.py", "def wait(n):\n    while n > 1:\n        n -= 1\n"))];
    let (mut loom, mutant) = (loom(&files), MutantRef { file: 0, index: 0 });
    let plain = files[0].spliced(&files[0].mutants[0]);
    assert!(loom.splice(&[mutant]).contains("n >= 1") && loom.splice(&[mutant]) != plain);

    loom.unweave(0);
    assert_eq!((loom.splice(&[mutant]), loom.weave(0).text), (plain, files[0].text.clone()));
    loom.learn(|file| Some(file.facts.clone()));
    assert_eq!(*loom.place(mutant), Place::Spliced);
}

#[test]
fn an_unwanted_mutant_gets_no_switch() {
    let files = [with_mutants("arithmetic", file("a.js", "f(a + b);"))];
    let mut loom = Loom::new(&files, |mutant| mutant.index == 1);
    loom.learn(|file| Some(file.facts.clone()));
    let text = loom.weave(0).text;
    assert!(text.contains("a * b") && !text.contains("a - b"), "{text}");
}

/// The arm of the last mutant whose span holds the whole of `code`.
fn arm_around(operators: &str, name: &str, text: &str, code: &str) -> Option<String> {
    let files = [with_mutants(operators, file(name, text))];
    let holds_code = |mutant: &Mutant| text[mutant.span.clone()].contains(code);
    let index = files[0].mutants.iter().rposition(holds_code).unwrap();
    match loom(&files).place(MutantRef { file: 0, index }) {
        Place::Hosted { arm, .. } => Some(arm.clone()),
        _ => None,
    }
}

#[test]
fn an_arm_of_many_lines_becomes_one_that_means_the_same() {
    let arm = |text: &str| arm_around("logical", "a.jsx", &format!("f(ok && {text});"), "&&");
    let flat = |text: &str| Some(format!("ok || {text}"));
    assert_eq!(
        arm("(() => { a = 1\nb = 2; // two\r\nreturn a })"),
        flat("(() => { a = 1; b = 2;   return a; })")
    );
    assert_eq!(
        arm("(() => { while (a) for (;;) b()\n})"),
        flat("(() => { while (a) {__pmTurn(); for (;;) {__pmTurn(); b();}} })")
    );
    assert_eq!(arm("(() => { while (a) b(); })"), flat("(() => { while (a) {__pmTurn(); b();} })"));
    assert_eq!(arm("<p>\n  one\n  two <b/>\n  {c}\n</p>"), flat("<p>one two <b/>{c}</p>"));
    assert_eq!(arm("`one\ntwo`"), None);
    let rust = arm_around("logical", "a.rs", "fn f() { g(ok && h(\"one\r\ntwo\")); }", "&&");
    assert_eq!(rust.unwrap(), r#"ok || h("one\ntwo")"#);
    assert_eq!(
        arm_around("duplicate-statement", "a.py", "def f():\n    g(1,  # one\n      2)\n", "g(").unwrap(),
        "g(1,  # one\n      2); g(1,  # one\n      2)"
    );
}

#[test]
fn code_that_is_read_as_it_is_written_has_no_switch_inside() {
    let woven = |name, text| loom(&[with_mutants("arithmetic", file(name, text))]).weave(0).text;
    for (name, text, kept) in [
        (
            "a.js",
            "f(require(a + b), import(c + require(d)), e + g);",
            "require(a + b), import(c + require(d)), (",
        ),
        ("a.js", "let a = $state(b + c);", "let a = $state((__pm("),
        ("a.py", "f(f'{a + b=}')", "f'{a + b=}'"),
        ("a.rs", "const fn f(a: u8) -> u8 { while a > 1 {} a + 1 }", "while a > 1 {}"),
    ] {
        assert!(woven(name, text).contains(kept), "{}", woven(name, text));
    }
}

#[test]
fn a_sites_spans_lead_to_its_text() {
    let files = [with_mutants("arithmetic", file("a.js", "f(a + b);"))];
    let Woven { text, sites } = loom(&files).weave(0);
    assert_eq!(&text[sites[0].original.clone()], "a + b");
    assert!(text.starts_with(&format!("f({});\n", &text[sites[0].whole.clone()])), "{text}");
}

#[test]
fn only_a_mutant_that_runs_with_its_host_is_asked_about() {
    let asked = |operators, text| {
        let files = [with_mutants(operators, file("a.js", text))];
        let inquiries = loom(&files).inquiries(0, |_| true);
        Vec::from_iter(
            inquiries.iter().map(|inquiry| (format!("{:?}", inquiry.question), inquiry.probe.is_some())),
        )
    };
    assert_eq!(asked("boolean", "true && f(a) || false;").len(), 2);
    assert_eq!(asked("boolean", "(a && true).b;").len(), 1);
    assert_eq!(asked("remove-not", "f(!((a) + (b)), !( a ));"), vec![("Negated".to_owned(), false); 2]);
    let wide = format!("f({} < b);", "a".repeat(500));
    assert!(asked("boundary", "f(a < b);")[0].1 && !asked("boundary", &wide)[0].1);
}
