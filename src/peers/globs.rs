//! The peers' kinds of glob, as those of `--mutate`.

use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// The files with this extension in a folder, or else the path as it is.
pub fn files_in(dir: &Path, path: &str, extension: &str) -> String {
    let folder = path.trim_start_matches("./").trim_end_matches('/');
    match folder {
        "" | "." => format!("**/*.{extension}"),
        _ if dir.join(folder).is_dir() => format!("{}/**/*.{extension}", globset::escape(folder)),
        _ => folder.into(),
    }
}

/// Python's `fnmatch`, in which `*` also matches a slash.
pub fn of_fnmatch(pattern: &str) -> String {
    static STARS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\*+").expect("a valid regex"));
    let glob = STARS.replace_all(pattern, |stars: &Captures| {
        let stars = stars.get_match();
        let (before, after) = (&pattern[..stars.start()], &pattern[stars.end()..]);
        match (before.is_empty() || before.ends_with('/'), after.chars().next()) {
            (true, None) => "**",
            (true, _) => "**/*",
            // A folder that matches brings all that is in it.
            (false, None) => "*",
            (false, Some('/')) => "*/**",
            (false, _) => "{*,*/**/*}",
        }
    });
    glob.into_owned()
}

/// A glob of minimatch, and for its `!(…)` the files to leave out. `None` if it has groups that ours cannot say.
pub fn of_minimatch(pattern: &str) -> Option<(String, Option<String>)> {
    static CHOICE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([+@?])\(([^()]*)\)").expect("a valid regex"));
    static BUT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"!\(([^()]*)\)").expect("a valid regex"));
    let braced = |choices: &str| format!("{{{}}}", choices.replace('|', ","));
    let mut glob = pattern.trim_start_matches("./").to_owned();
    while let Some(found) = CHOICE.captures(&glob) {
        let choices = [&found[2], if &found[1] == "?" { "," } else { "" }].concat();
        glob.replace_range(found.get_match().range(), &braced(&choices));
    }
    if glob.contains("*(") || BUT.find_iter(&glob).count() > 1 {
        return None;
    }
    let left_out =
        BUT.is_match(&glob).then(|| BUT.replace(&glob, |found: &Captures| braced(&found[1])).into());
    Some((BUT.replace(&glob, "*").into(), left_out))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_of_fnmatch_crosses_folders() {
        let globs = ["*tests*", "a/*", "a/*.py", "a*/b.py", "a/_*.py"].map(of_fnmatch);
        assert_eq!(globs, ["**/*tests*", "a/**", "a/**/*.py", "a*/**/b.py", "a/_{*,*/**/*}.py"]);
    }

    #[test]
    fn groups_become_braces() {
        let (glob, left_out) = of_minimatch("./src/!(*.+(s|S)pec).ts?(x)").unwrap();
        assert_eq!((&*glob, &*left_out.unwrap()), ("src/*.ts{x,}", "src/{*.{s,S}pec}.ts{x,}"));
        assert_eq!(of_minimatch("app/(shop)/a.js"), Some(("app/(shop)/a.js".into(), None)));
        assert_eq!(of_minimatch("!(a)/!(b).js"), None);
    }
}
