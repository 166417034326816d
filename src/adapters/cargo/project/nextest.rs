//! What a `cargo nextest run` command asks of cargo, and what its profile asks beyond a choice of tests.

use std::fs;
use std::iter::successors;
use std::path::Path;
use std::time::Duration;

use toml::{Table, Value};

use super::command::values;
use super::root_of;

/// The options that nextest hands to cargo: those that stand alone, those with a value, and those that it renames.
const CARGO_FLAGS: &str = "--workspace --all --lib --bins --examples --tests --benches --all-targets --all-features \
    --no-default-features --release -r --frozen --locked --offline --ignore-rust-version";
const CARGO_OPTIONS: &str = "--package -p --exclude --bin --example --test --bench --features -F --target --manifest-path --config -Z";
const RENAMED: [(&str, &str); 2] = [("--cargo-profile", "--profile"), ("--build-jobs", "--jobs")];

/// With these, nextest does something else than build the tests and run each.
const FOREIGN_OPTIONS: &str = "--no-run --target-dir --rerun -R --debugger --tracer --stress-count --stress-duration \
    --archive-file --binaries-metadata --cargo-metadata --tool-config-file";

#[derive(Debug, PartialEq, Eq)]
pub struct Nextest {
    /// All but `run`.
    pub arguments: Vec<String>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Profile {
    /// The shortest time after which nextest may stop a test.
    pub patience: Option<Duration>,
    pub has_retries: bool,
    pub has_priorities: bool,
}

impl Nextest {
    /// From the words after `nextest`.
    pub fn parse(mut arguments: Vec<String>) -> Option<Self> {
        let at = arguments.iter().position(|word| word == "run" || word == "r")?;
        let is_run = at == 0 || arguments[0].starts_with('-');
        arguments.remove(at);
        let nextest = Self { arguments };
        let is_foreign = FOREIGN_OPTIONS
            .split(' ')
            .any(|name| nextest.options().iter().any(|word| word.split('=').next() == Some(name)));
        (is_run && !is_foreign).then_some(nextest)
    }

    fn options(&self) -> &[String] {
        self.arguments.split(|word| word == "--").next().unwrap_or_default()
    }

    /// The arguments with which `cargo test` builds the same programs.
    pub fn cargo_arguments(&self) -> Vec<String> {
        let flags = self.options().iter().filter(|word| CARGO_FLAGS.split(' ').any(|flag| flag == *word));
        let mut arguments: Vec<String> = flags.cloned().collect();
        for (own, cargos) in CARGO_OPTIONS.split(' ').map(|name| (name, name)).chain(RENAMED) {
            arguments.extend(values(self.options(), own).flat_map(|value| [cargos.into(), value.into()]));
        }
        arguments
    }

    /// The error names a setting that only nextest itself can honour.
    pub fn profile(&self, dir: &Path, variable: &dyn Fn(&str) -> Option<String>) -> Result<Profile, String> {
        let option = |name| values(self.options(), name).last().map(String::from);
        let package = option("--manifest-path").map_or(dir.into(), |path| dir.join(path).with_file_name(""));
        let usual = root_of(&package).join(".config/nextest.toml");
        let path = option("--config-file").map_or(usual, |path| dir.join(path));
        // nextest explains a broken file better.
        let config: Table = fs::read_to_string(path).unwrap_or_default().parse().unwrap_or_default();
        let name = option("--profile").or(option("-P")).or(variable("NEXTEST_PROFILE"));
        let mut profile = Profile::read(&config, name.as_deref().unwrap_or("default"))?;
        let retries = option("--retries").or(variable("NEXTEST_RETRIES"));
        profile.has_retries = retries.map_or(profile.has_retries, |count| count != "0");
        match option("--flaky-result").or(variable("NEXTEST_FLAKY_RESULT")).as_deref() {
            Some("fail") => Err("nextest is to fail a test that passes when retried".into()),
            _ => Ok(profile),
        }
    }
}

impl Profile {
    fn read(config: &Table, name: &str) -> Result<Self, String> {
        let named = |name: &str| config.get("profile")?.get(name);
        let parents = successors(named(name), |profile| named(profile.get("inherits")?.as_str()?));
        // The names may form a circle.
        let count = config.get("profile").and_then(Value::as_table).map_or(0, Table::len);
        let chain: Vec<&Value> = parents.take(count).chain(named("default")).collect();
        let listed = |key| chain.iter().filter_map(move |profile| profile.get(key)?.as_array()).flatten();
        // The values that any one test could get.
        let settings = |key: &'static str| {
            let general = chain.iter().find_map(|profile| profile.get(key));
            general.into_iter().chain(listed("overrides").filter_map(move |some| some.get(key)))
        };
        let is = |value: Option<&Value>, word| value.and_then(Value::as_str) == Some(word);
        let foreign = [
            ("scripts", listed("scripts").next().is_some()),
            ("flaky-result", settings("flaky-result").any(|result| is(Some(result), "fail"))),
            ("leak-timeout.result", settings("leak-timeout").any(|leak| is(leak.get("result"), "fail"))),
            (
                "slow-timeout.on-timeout",
                settings("slow-timeout").any(|slow| is(slow.get("on-timeout"), "pass")),
            ),
        ];
        if let Some((key, _)) = foreign.iter().find(|(_, is_set)| *is_set) {
            return Err(format!("nextest's profile `{name}` has `{key}`"));
        }
        let duration = |value: &Value| humantime::parse_duration(value.as_str()?).ok();
        let limits = settings("slow-timeout").filter_map(|slow| {
            duration(slow.get("period")?)?
                .checked_mul(slow.get("terminate-after")?.as_integer()?.try_into().ok()?)
        });
        Ok(Self {
            patience: limits.chain(settings("global-timeout").filter_map(duration)).min(),
            has_retries: settings("retries").any(|retries| retries.as_integer() != Some(0)),
            has_priorities: settings("priority").next().is_some(),
        })
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::Profile;

    const CONFIG: &str = r#"
        profile.default = { slow-timeout = { period = "1s", terminate-after = 2 }, retries = 0 }
        profile.ci = { slow-timeout = { period = "1m", terminate-after = 3 }, retries = 2 }
        profile.night = { inherits = "ci", overrides = [{ slow-timeout = { period = "9s", terminate-after = 1 } }] }
        profile.round = { inherits = "round", scripts = [{ setup = "seed" }] }
    "#;

    #[test]
    fn a_profile_has_its_parents_settings_and_its_shortest_limit() {
        let read = |name| Profile::read(&CONFIG.parse().unwrap(), name);
        for (name, seconds, has_retries) in [("default", 2, false), ("ci", 180, true), ("night", 9, true)] {
            let patience = Some(Duration::from_secs(seconds));
            assert_eq!(read(name), Ok(Profile { patience, has_retries, has_priorities: false }));
        }
        assert_eq!(read("round"), Err("nextest's profile `round` has `scripts`".into()));
    }
}
