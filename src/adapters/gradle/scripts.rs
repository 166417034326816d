//! The little that must be known of a build before Gradle runs: its folders, encodings and changing dependencies.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use regex::Regex;

use crate::scratch;

const SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];
const BUILD: [&str; 2] = ["build.gradle", "build.gradle.kts"];

fn has(dir: &Path, names: [&str; 2]) -> bool {
    names.iter().any(|name| dir.join(name).is_file())
}

/// Where Gradle, started in `dir`, finds the build's settings.
fn top(dir: &Path) -> Option<&Path> {
    dir.ancestors().find(|folder| has(folder, SETTINGS))
}

pub fn is_project(dir: &Path) -> bool {
    has(dir, SETTINGS) || has(dir, BUILD) && top(dir).is_none()
}

/// Whether `dir` is a build or one of its projects, which need no script of their own.
pub fn holds(dir: &Path) -> bool {
    has(dir, SETTINGS) || has(dir, BUILD) || has_sources(dir) && top(dir).is_some()
}

fn has_sources(dir: &Path) -> bool {
    let sets = ["main/java", "main/kotlin", "main/groovy", "main/resources", "test/java", "test/groovy"];
    sets.iter().any(|set| dir.join("src").join(set).is_dir())
}

pub fn is_output(path: &Path) -> bool {
    ["build", ".gradle", ".kotlin"].iter().any(|name| path.ends_with(name))
        && !path.is_file()
        && path.parent().is_some_and(holds)
        && !holds(path)
}

pub struct Scripts {
    /// Holds the build, and the builds that it includes.
    pub root: PathBuf,
    pub encodings: Vec<&'static Encoding>,
    pub may_have_tests: bool,
    /// The groups that it names, if it names a snapshot.
    pub groups: BTreeSet<String>,
    /// The groups and names of dependencies whose version is a range.
    pub floating: BTreeSet<(String, String)>,
}

impl Scripts {
    pub fn read(dir: &Path) -> Self {
        let top = top(dir).unwrap_or(dir);
        let (mut text, mut has_test_folder) = (String::new(), false);
        let is_wanted =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || scratch::role(entry.path()).is_none();
        for entry in
            walkdir::WalkDir::new(top).sort_by_file_name().into_iter().filter_entry(is_wanted).flatten()
        {
            let name = entry.file_name().to_string_lossy();
            has_test_folder |= entry.file_type().is_dir() && name.to_lowercase().contains("test");
            if [".gradle", ".gradle.kts", ".versions.toml", "gradle.properties"]
                .iter()
                .any(|end| name.ends_with(end))
            {
                text += &String::from_utf8_lossy(&fs::read(entry.path()).unwrap_or_default());
            }
        }
        let found = |pattern: &str| {
            let pattern = Regex::new(pattern).expect("the pattern is valid");
            Vec::from_iter(pattern.captures_iter(&text).map(|found| found[1].to_owned()))
        };
        let included = found(r#"includeBuild\s*\(?\s*["']([^"']+)"#);
        let included = Vec::from_iter(included.iter().filter_map(|path| top.join(path).canonicalize().ok()));
        let holds_all = |folder: &&Path| included.iter().all(|build| build.starts_with(folder));
        let labels = found(r#"(?i)encoding[\s=("']+([\w-]+)"#);
        let floating = found(r#"["']([\w.-]+:[\w.-]+):(?:[\w.-]*\+|latest\.|[\[(])"#);
        let groups =
            found(r#"["']([\w.-]+):[\w.-]+[:"']"#).into_iter().chain(found(r#"group[\s=:]+["']([\w.-]+)"#));
        Self {
            root: top.ancestors().find(holds_all).unwrap_or(top).into(),
            encodings: labels.iter().filter_map(|label| Encoding::for_label(label.as_bytes())).collect(),
            may_have_tests: has_test_folder || text.contains("srcDir"),
            groups: groups.filter(|_| text.contains("-SNAPSHOT")).collect(),
            floating: floating
                .iter()
                .filter_map(|both| both.split_once(':'))
                .map(|(group, name)| (group.into(), name.into()))
                .collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_build_from_one_of_its_projects() {
        let temp = tempfile::tempdir().unwrap();
        let home = temp.path().canonicalize().unwrap();
        let (shop, app) = (home.join("shop"), home.join("shop/app"));
        for folder in [home.join("lib"), app.join("src/main/java/build")] {
            fs::create_dir_all(folder).unwrap();
        }
        let script =
            "includeBuild(\"../lib\")\noptions.encoding = 'ISO-8859-1'\napi 'a.b:c:1.+', 'd:e:2-SNAPSHOT'";
        fs::write(shop.join("settings.gradle"), script).unwrap();

        assert!(is_project(&shop) && !is_project(&app));
        assert!(is_output(&app.join("build")) && !is_output(&app.join("src/main/java/build")));
        let scripts = Scripts::read(&app);
        assert_eq!(scripts.root, home);
        assert_eq!(scripts.encodings, [encoding_rs::WINDOWS_1252]);
        assert!(!scripts.may_have_tests && scripts.groups.contains("d"));
        assert_eq!(Vec::from_iter(scripts.floating), [("a.b".into(), "c".into())]);
    }
}
