//! What each operator and preset makes of the samples, and the page that lists them.

use std::fmt::Write;
use std::fs;

use polymut::language::Language;
use polymut::mutate::{Catalogue, reference};

use crate::support::{catalogue, describe, root, samples};

#[test]
fn each_operator_in_each_of_its_languages() {
    for entry in reference::entries() {
        let (catalogue, mut listing) = (catalogue(&entry.name), String::new());
        let mut shown = Vec::new();
        for file in samples() {
            let found = catalogue.find(&file);
            assert_eq!(found.skipped, [""; 0]);
            if !found.mutants.is_empty() {
                shown.push(file.language);
                writeln!(listing, "# {}", file.name).unwrap();
            }
            for mutant in &found.mutants {
                writeln!(listing, "{}", describe(&file, mutant)).unwrap();
            }
        }
        let everywhere = Language::all().iter().filter(|language| language.lineage().len() == 2);
        let everywhere = Vec::from_iter(everywhere.map(|language| language.name.to_owned()));
        let claimed = if entry.languages.is_empty() { &everywhere[..] } else { &entry.languages };
        for name in claimed {
            assert!(shown.iter().any(|language| language.name == name), "no {} in {name}", entry.name);
        }
        insta::assert_snapshot!(entry.name, listing);
    }
}

#[test]
fn each_preset() {
    for name in Catalogue::presets().into_iter().filter(|name| !["all", "web"].contains(&name.as_str())) {
        let (catalogue, mut listing) = (catalogue(&name), String::new());
        for file in samples().iter().filter(|file| file.name.starts_with("sample.")) {
            for mutant in catalogue.find(file).mutants {
                writeln!(listing, "{}:{}  ({})", file.name, describe(file, &mutant), mutant.operator)
                    .unwrap();
            }
        }
        insta::assert_snapshot!(format!("preset-{name}"), listing);
    }
}

#[test]
fn the_reference_page_is_current() {
    let path = root().join("docs/operators.md");
    if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
        fs::write(&path, reference::page()).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap() == reference::page();
    assert!(is_current, "run `INSTA_UPDATE=always cargo test --test operators`");
}

#[test]
fn the_terminal_lists_every_operator_with_an_example() {
    let text = Catalogue::reference();
    for entry in reference::entries() {
        let (_, after) = text.split_once(&format!("\n  {} (", entry.name)).unwrap();
        assert!(after.lines().nth(2).unwrap().contains(" becomes `"), "{}", entry.name);
    }
    assert!(Catalogue::presets().iter().all(|preset| text.contains(&format!("\n  {preset} "))));
}
