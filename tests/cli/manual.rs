//! The README's commands work, and the manual names the options that there are.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::{Project, checkout, sh, text};

fn pages() -> Vec<(PathBuf, String)> {
    let docs =
        walkdir::WalkDir::new(checkout().join("docs")).into_iter().map(|entry| entry.unwrap().into_path());
    let pages = docs.filter(|path| path.extension().is_some_and(|end| end == "md" || end == "yml"));
    pages
        .chain([checkout().join("README.md")])
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

fn found(pattern: &str, text: &str) -> BTreeSet<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

fn help(command: &[&str]) -> String {
    text(&Project::empty().polymut(&[command, &["--help"]].concat()).stdout)
}

fn options(command: &str) -> BTreeSet<String> {
    found(r"(?m)^ +(?:-\w, )?(--[a-z-]+)", &help(&[command]))
}

fn commands() -> BTreeSet<String> {
    let mut commands = found(r"(?m)^  ([a-z]+)  ", &help(&[]));
    assert!(commands.remove("help") && commands.contains("run"));
    commands
}

#[test]
fn the_readmes_commands_work() {
    let project = Project::empty();
    for file in ["Cargo.toml", "src/lib.rs"] {
        project.write(file, fs::read(checkout().join("example").join(file)).unwrap());
    }
    let commit =
        "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm first";
    sh(&project.dir, &format!("{commit} && git update-ref refs/remotes/origin/main HEAD"));
    let readme = fs::read_to_string(checkout().join("README.md")).unwrap();
    let lines = found(r"(?m)^(?:polymut|cargo run --release --) (run[^#\n]*)", &readme);
    assert!(lines.len() >= 4 && readme.contains("bash .ci/test"));
    for line in lines {
        let line = line.replace("-C example", "-C .").replace("src/cart.ts", "src/lib.rs");
        project.run(&Vec::from_iter(line.split_whitespace().skip(1)));
    }
}

#[test]
fn the_manuals_commands_have_the_options_that_it_gives_them() {
    let (pages, mut seen) = (pages(), 0);
    for command in commands() {
        let known = options(&command);
        // The pages for other tools' users also give those tools' spellings.
        for (path, page) in pages.iter().filter(|(path, _)| !path.parent().unwrap().ends_with("peers")) {
            for line in found(&format!(r#"polymut {command} ([^`\n#|'"]*)"#), page) {
                for option in found(r"(?:^| )(--[a-z-]+)", &line) {
                    assert!(
                        known.contains(&option),
                        "{}: `polymut {command}` has no {option}",
                        path.display()
                    );
                    seen += 1;
                }
            }
        }
    }
    assert!(seen > 20);
}

#[test]
fn the_manual_names_every_command_and_option() {
    let manual = String::from_iter(pages().into_iter().map(|(_, page)| page));
    let words = found(r"(--[a-z-]+)", &manual);
    for command in commands() {
        assert!(manual.contains(&format!("polymut {command}")), "{command}");
        let missing = Vec::from_iter(options(&command).into_iter().filter(|option| !words.contains(option)));
        assert!(missing.is_empty(), "{command}: {missing:?}");
    }
}

#[test]
fn the_manuals_links_lead_somewhere() {
    let code = Regex::new(r"(?s)```.*?```|`[^`\n]*`").unwrap();
    for (path, page) in pages().into_iter().filter(|(path, _)| path.extension().unwrap() == "md") {
        let prose = code.replace_all(&page, "");
        for link in found(r"\]\(([^):]+)\)", &prose) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(
                target.exists() && (anchor.is_empty() || has_heading(&target, anchor)),
                "{}: {link}",
                path.display()
            );
        }
    }
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let slug = |heading: &String| heading.to_lowercase().replace(' ', "-").replace(['`', '\'', '.', ','], "");
    found(r"(?m)^#+ (.*)$", &fs::read_to_string(page).unwrap()).iter().any(|heading| slug(heading) == anchor)
}
