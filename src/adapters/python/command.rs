//! A test command, read for the Python that it names and for whether it is plain pytest or unittest.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

pub const DEFAULT: &str = "python -m pytest -q -x";
/// One word of a shell command, with no operator in it.
const WORD: &str = r#"(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\;&|<>()`])+"#;

pub struct TestCommand {
    /// It finds `python` and the installed scripts through `PATH`, where each sandbox has its own.
    pub text: String,
    /// The interpreter that the user's own text asks for.
    pub python: Option<PathBuf>,
    pub runner: Option<Runner>,
}

/// The parts of a command that runs a known runner and nothing else, as shell text.
#[derive(Debug, PartialEq, Eq)]
pub struct Runner {
    /// `pytest` or `unittest`.
    pub name: String,
    pub assignments: String,
    /// The options of `python`. None for the `pytest` script, which does not put the folder on the path.
    pub options: Option<String>,
    pub arguments: String,
}

impl TestCommand {
    pub fn read(dir: &Path, given: &str) -> Self {
        static WORDS: LazyLock<Regex> = LazyLock::new(|| Regex::new(WORD).unwrap());
        let mut python = None;
        let text = WORDS.replace_all(given.trim(), |word: &regex::Captures| {
            let path = PathBuf::from(shlex::split(&word[0]).unwrap_or_default().concat());
            let (Some(found), Some(name)) = (interpreter_of(dir, &path), path.file_name()) else {
                return word[0].to_owned();
            };
            let is_ours = *python.get_or_insert_with(|| found.clone()) == found;
            if is_ours { name.to_string_lossy().into_owned() } else { word[0].to_owned() }
        });
        let (runner, text) = match Runner::read(&text) {
            Some((runner, program)) => {
                // A version in the name is a choice, where a bare `python` is whichever the project has.
                python = python.or_else(|| program.contains('.').then(|| program.into()));
                let start = runner
                    .options
                    .as_ref()
                    .map_or("pytest".into(), |own| format!("python{own} -m {}", runner.name));
                let text = format!("{}{start}{}", runner.assignments, runner.arguments);
                (Some(runner), text)
            }
            None => (None, text.to_string()),
        };
        Self { text, python, runner }
    }
}

/// The interpreter that a word with a folder in it names, or whose environment holds the script that it names.
fn interpreter_of(dir: &Path, word: &Path) -> Option<PathBuf> {
    let scripts = dir.join(word.parent().filter(|folder| folder.ends_with("bin"))?);
    let name = word.file_name()?.to_str()?;
    if scripts.with_file_name("pyvenv.cfg").is_file() {
        (!name.starts_with("activate")).then(|| scripts.join("python"))
    } else {
        name.starts_with("python").then(|| scripts.join(name))
    }
}

impl Runner {
    /// With the name of the interpreter, or else an empty one.
    fn read(command: &str) -> Option<(Self, &str)> {
        static PLAIN: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = format!(
                r"(?x) ^(?<assignments> (?:\w+={WORD}\ +)* )
                (?: (?:uv|poetry) \ +run\ + (?: --(?:frozen|locked|no-sync|all-extras|all-groups|dev)\ + )* )?
                (?: py\.?test | (?<python> python[\d.]* ) (?<options> (?: \ +-[bBOu]+ | \ +-[WX]\ *{WORD} )* ) 
                    \ +-m\ +(?<name> pytest | unittest ) )
                (?<arguments> (?:\ +{WORD})* )$"
            );
            Regex::new(&pattern).unwrap()
        });
        let parts = PLAIN.captures(command)?;
        let runner = Self {
            name: parts.name("name").map_or("pytest", |name| name.as_str()).into(),
            assignments: parts["assignments"].into(),
            options: parts.name("options").map(|options| options.as_str().into()),
            arguments: parts["arguments"].into(),
        };
        Some((runner, parts.name("python").map_or("", |name| name.as_str())))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::TestCommand;

    #[test]
    fn knows_a_runner_under_any_launcher() {
        let dir = tempfile::tempdir().unwrap();
        fs::create_dir(dir.path().join("my env")).unwrap();
        fs::write(dir.path().join("my env/pyvenv.cfg"), "").unwrap();
        let own = Some(dir.path().join("my env/bin/python"));
        for (given, text, python, is_known) in [
            ("pytest -m 'a | b' tests/*.py", "pytest -m 'a | b' tests/*.py", None, true),
            ("A=1 uv run --frozen pytest", "A=1 pytest", None, true),
            ("python3.12 -W error -m pytest", "python -W error -m pytest", Some("python3.12".into()), true),
            ("'my env/bin/pytest' -q", "pytest -q", own.clone(), true),
            ("'my env/bin/python' -m unittest", "python -m unittest", own, true),
            ("pytest && mypy .", "pytest && mypy .", None, false),
            ("uv run --with x pytest", "uv run --with x pytest", None, false),
        ] {
            let read = TestCommand::read(dir.path(), given);
            assert_eq!((read.text.as_str(), read.python, read.runner.is_some()), (text, python, is_known));
        }
    }
}
