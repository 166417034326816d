//! A test command, read for whether it is plain `mvn test` and for the command that only compiles.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::pom::Xml;
use crate::adapters::jvm::{self, Invocation};
use crate::problem::Problem;

/// Maven's options whose value is the next word.
const VALUED: &str = "-D --define -P --activate-profiles -pl --projects -f --file -s --settings -gs \
    --global-settings -t --toolchains -gt --global-toolchains -T --threads -rf --resume-from -b --builder \
    -l --log-file --color";

/// A mutant that breaks a rule of style is no better tested for it.
const NO_SOURCE_CHECKS: &str = "-Dcheckstyle.skip=true -Dpmd.skip=true -Dcpd.skip=true -Dspotbugs.skip=true \
    -Dspotless.check.skip=true -Dfmt.skip=true -Dformatter.skip=true -Dimpsort.skip=true -Dspring-javaformat.skip=true";

pub struct TestCommand {
    /// What polymut adds to a command of its own choosing.
    pub properties: &'static str,
    pub test: String,
    pub build: Option<String>,
    /// Runs as far as the tests, so that the listener learns their settings.
    pub build_with_settings: String,
    /// Why no worker can stand for this command.
    pub unsupported: Option<String>,
    options: Vec<String>,
    goals: Vec<String>,
    program: Option<String>,
}

pub fn user_folder() -> PathBuf {
    dirs::home_dir().unwrap_or_default().join(".m2")
}

pub fn usual_repository() -> PathBuf {
    user_folder().join("repository")
}

fn usual_start(dir: &Path) -> &'static str {
    if which::which(dir.join("mvnw")).is_ok() { "./mvnw -B -q" } else { "mvn -B -q" }
}

/// The words of a command that does what the default one does, for options to follow.
pub fn default_words(dir: &Path) -> Vec<String> {
    format!("{} test {NO_SOURCE_CHECKS}", usual_start(dir)).split_whitespace().map(String::from).collect()
}

impl TestCommand {
    pub fn read(dir: &Path, given: Option<&str>) -> Self {
        let usual = usual_start(dir);
        let test = given.map_or_else(|| format!("{usual} test"), str::to_owned);
        let Invocation { program, options, goals } = Invocation::read(&test, &["mvn", "mvnw"], VALUED);
        let start = program.as_ref().and_then(|program| {
            shlex::try_join([program].into_iter().chain(&options).map(String::as_str)).ok()
        });
        let runs_tests = goals.iter().any(|goal| goal == "test");
        let is_plain_test =
            goals.iter().all(|goal| ["clean", "compile", "test-compile", "test"].contains(&goal.as_str()));
        Self {
            unsupported: (!runs_tests || !is_plain_test)
                .then(|| format!("`{test}` is not Maven's `test` phase alone")),
            build: start.as_ref().map(|start| format!("{start} test-compile")),
            build_with_settings: format!("{} test", start.as_deref().unwrap_or(usual)),
            properties: if given.is_none() { NO_SOURCE_CHECKS } else { "" },
            test,
            options,
            goals,
            program,
        }
    }

    /// Fails for a command that cannot run, or must not.
    pub fn check(&self, dir: &Path) -> Result<()> {
        let Some(program) = &self.program else { return Ok(()) };
        let problem = if self.goals.iter().any(|goal| ["install", "deploy"].contains(&goal.as_str())) {
            return Err(jvm::would_publish(&self.test, "use `test` or `verify` in the test command"));
        } else if !dir.join("pom.xml").is_file()
            && self.options.iter().all(|option| !option.starts_with("-f") && !option.starts_with("--file"))
        {
            let title = format!("there is no pom.xml or Gradle build in {}", dir.display());
            Problem::usage(
                title,
                "for a build other than Maven or Gradle, name its command with --test-command",
            )
        } else if which::which_in(program, std::env::var_os("PATH"), dir).is_err() {
            Problem::usage(
                format!("`{program}` is not installed"),
                "install Maven, or add its wrapper to the project",
            )
        } else {
            return Ok(());
        };
        Err(problem.into())
    }

    /// Where Maven keeps what it downloads.
    pub fn local_repository(&self) -> PathBuf {
        let jvm_options = std::env::var("MAVEN_OPTS").unwrap_or_default();
        let mut words = self.options.iter().map(String::as_str).chain(jvm_options.split_whitespace());
        let named = words.find_map(|word| word.trim_start_matches("-D").strip_prefix("maven.repo.local="));
        let in_settings = || {
            let settings = Xml::parse(&fs::read(user_folder().join("settings.xml")).ok()?);
            let home = dirs::home_dir()?;
            Some(settings.first("localRepository")?.replace("${user.home}", home.to_str()?))
        };
        let absolute = named
            .map(str::to_owned)
            .or_else(in_settings)
            .map(PathBuf::from)
            .filter(|path| path.is_absolute());
        absolute.unwrap_or_else(usual_repository)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(command: &str) -> TestCommand {
        TestCommand::read(Path::new("/"), Some(command))
    }

    #[test]
    fn keeps_the_options_for_the_build() {
        let command = read("mvn -q clean test -pl test -Dgroups='a b'");
        assert_eq!(command.build.unwrap(), "mvn -q -pl test '-Dgroups=a b' test-compile");
        assert_eq!(command.unsupported, None);
    }

    #[test]
    fn leaves_other_commands_to_run_themselves() {
        for other in ["mvn verify", "mvn test && ./check", "make test", "mvn test jacoco:check"] {
            assert!(read(other).unsupported.is_some(), "{other}");
        }
    }

    #[test]
    fn refuses_to_install_mutants() {
        assert!(read("mvn install").check(Path::new("/")).unwrap_err().to_string().contains("would install"));
    }
}
