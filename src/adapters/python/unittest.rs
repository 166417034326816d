//! The default command of a project that has no pytest installed.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;

/// None if no test is written for unittest, or if any needs pytest.
pub fn command(dir: &Path) -> Option<String> {
    static NEEDS_PYTEST: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^\s*(?:import|from) pytest\b|^(?:async )?def test").unwrap());
    let is_test =
        |path: &Path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("test"));
    let tests: Vec<_> = super::sources(dir).filter(|path| is_test(path)).collect();
    if tests.iter().any(|path| fs::read(path).is_ok_and(|text| NEEDS_PYTEST.is_match(&text))) {
        return None;
    }
    // Discovery enters only packages, so it starts in the deepest folder that is none and holds every test.
    let first = tests.first()?;
    let holds_all = |folder: &&Path| tests.iter().all(|test| test.starts_with(folder));
    let start =
        first.ancestors().skip(1).filter(holds_all).find(|folder| !folder.join("__init__.py").exists());
    Some(
        match start.and_then(|start| start.strip_prefix(dir).ok()?.to_str()).filter(|start| !start.is_empty())
        {
            Some(start) => format!("python -m unittest discover -f -s {}", shlex::try_quote(start).ok()?),
            None => "python -m unittest -f".into(),
        },
    )
}
