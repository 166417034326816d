//! Evaluates `cfg` conditions to true, false or unknown.

use std::env::consts;
use std::path::Path;

use toml::Table;
use tree_sitter::Node;

use super::features::Features;
use super::{TestCommand, Workspace, config};

/// Set by other tools than `cargo test`, whatever a build script does.
const NEVER_SET: [&str; 5] = ["doc", "docsrs", "miri", "clippy", "kani"];

pub struct Conditions {
    features: Features,
    /// All the text that could pass a `--cfg` or a target to the compiler.
    flags: String,
    is_native: bool,
    has_build_script: bool,
}

impl Conditions {
    pub fn of(dir: &Path, package: &Table, workspace: &Workspace, command: &TestCommand) -> Self {
        let configs = config::texts(dir);
        let inherited = std::env::vars_os()
            .map(|(name, value)| (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned()));
        let env: Vec<(String, String)> = inherited.chain(command.env.clone()).collect();
        let is_native = !command.has("--target")
            && config::build_setting(&configs, "target").is_none()
            && env.iter().all(|(name, _)| name != "CARGO_BUILD_TARGET");
        let flags = env.into_iter().filter(|(name, _)| name.ends_with("RUSTFLAGS")).map(|(_, value)| value);
        Self {
            features: Features::of(package, workspace, command),
            flags: flags.chain(configs).chain(command.arguments.clone()).collect(),
            is_native,
            has_build_script: dir.join("build.rs").exists()
                || package
                    .get("package")
                    .and_then(|package| package.get("build"))
                    .is_some_and(toml::Value::is_str),
        }
    }

    /// The value of each condition in a bracketed list.
    pub fn list(&self, brackets: Node, text: &str) -> Vec<Option<bool>> {
        let mut cursor = brackets.walk();
        let tokens: Vec<Node> = brackets.children(&mut cursor).filter(|token| !token.is_extra()).collect();
        let inside = tokens.get(1..tokens.len().saturating_sub(1)).unwrap_or_default();
        let conditions =
            inside.split(|token| &text[token.byte_range()] == ",").filter(|tokens| !tokens.is_empty());
        conditions.map(|tokens| self.condition(tokens, text)).collect()
    }

    fn condition(&self, tokens: &[Node], text: &str) -> Option<bool> {
        let words: Vec<&str> = tokens.iter().map(|token| &text[token.byte_range()]).collect();
        let decided_by = |decisive: bool| {
            let values = self.list(tokens[1], text);
            let fallback = (!values.contains(&None)).then_some(!decisive);
            if values.contains(&Some(decisive)) { Some(decisive) } else { fallback }
        };
        match words[..] {
            ["all", _] => decided_by(false),
            ["any", _] => decided_by(true),
            ["not", _] => decided_by(true).map(|value| !value),
            [name, "=", value] => self.pair(name, value.strip_prefix('"')?.strip_suffix('"')?),
            ["true" | "false"] => words[0].parse().ok(),
            ["unix" | "windows"] => self.pair("target_family", words[0]),
            ["test" | "doctest" | "debug_assertions" | "proc_macro" | "overflow_checks"] => None,
            [name] => {
                let may_be_set =
                    self.has_build_script && !NEVER_SET.contains(&name) || self.flags.contains(name);
                (!may_be_set && !name.starts_with("target_")).then_some(false)
            }
            _ => None,
        }
    }

    fn pair(&self, name: &str, value: &str) -> Option<bool> {
        let native = match name {
            "feature" if !self.flags.contains("--cfg") || !self.flags.contains("feature=") => {
                return self.features.is_on(value);
            }
            "target_os" => consts::OS,
            "target_family" => consts::FAMILY,
            "target_arch" => consts::ARCH,
            "target_endian" if cfg!(target_endian = "little") => "little",
            "target_pointer_width" if usize::BITS == 64 => "64",
            _ => return None,
        };
        self.is_native.then_some(value == native)
    }
}
