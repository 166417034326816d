//! Source files as users really save them, and ones that cannot be read.

use std::os::unix::fs::symlink;

use super::{PRICE, PRICE_TESTS, only_replace, shop};
use crate::support::Run;

fn verdicts(run: &Run) -> Vec<(u64, String, &str)> {
    run.mutants
        .iter()
        .map(|mutant| (mutant.line, mutant.mutated.replace([' ', '\t'], ""), mutant.finding()))
        .collect()
}

#[test]
fn line_ends_tabs_and_a_byte_order_mark_change_nothing() {
    let project = shop(PRICE, PRICE_TESTS);
    let clean = project.run(&[]);
    project.write(
        "shop.py",
        format!("\u{feff}{}", PRICE.trim_end().replace("    ", "\t").replace('\n', "\r\n")),
    );
    assert_eq!(verdicts(&project.run(&[])), verdicts(&clean));
}

#[test]
fn columns_count_utf_16_units() {
    let project = shop("def stars(): return '🌟é', 1\n", "");
    only_replace(&project, "integer", "1", "2");
    assert_eq!(project.list(&[]).mutants[0].json["location"]["start"]["column"], 28);
}

#[test]
fn a_declared_encoding_is_kept() {
    let project = shop("", "import shop\ndef test_label(): assert shop.label() == ('é', 1)\n");
    project.write("shop.py", b"# coding: latin-1\ndef label(spare=1):\n    return '\xe9', 1\n");
    only_replace(&project, "integer", "1", "2");
    let run = project.engines_agree(&[]);
    assert_eq!(run.mutant("return 'é', 2").status, "Killed");
    assert_eq!(run.mutant("def label(spare=2):").status, "Survived");
}

#[test]
fn files_that_cannot_be_read_are_skipped_by_name_and_the_rest_runs() {
    let project = shop(PRICE, PRICE_TESTS);
    project
        .write("broken.py", "def (((:\n    1 + \n")
        .write("binary.py", b"x = 1\n\xff\xfe\x00")
        .write("huge.py", "x = 1\n".repeat(1 << 20))
        .write("deep.py", format!("x = {}1{}\n", "(".repeat(50_000), ")".repeat(50_000)));
    symlink(".", project.dir.join("loop")).unwrap();
    symlink("itself.py", project.dir.join("itself.py")).unwrap();
    let run = project.run(&[]);
    for name in ["broken.py", "binary.py", "huge.py", "deep.py"] {
        assert!(run.stdout.contains(&format!("skipped {name}: ")), "{}", run.stdout);
    }
    assert_eq!(run.mutant("return count / 5").status, "Killed");
    assert!(run.mutants.iter().all(|mutant| mutant.file == "shop.py"));
}
