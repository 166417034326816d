//! Adds the Stop hook and a rules file for Claude Code, and keeps all that the user has there.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};
use jsonc_parser::cst::CstRootNode;
use jsonc_parser::{ParseOptions, json};

use super::create;
use crate::problem::Problem;

pub const SETTINGS: &str = ".claude/settings.json";
const RULES: &str = ".claude/rules/polymut.md";
const COMMAND: &str = r#"polymut -C "$CLAUDE_PROJECT_DIR" hook"#;

pub fn is_used(dir: &Path) -> bool {
    [".claude", "CLAUDE.md"].iter().any(|name| dir.join(name).exists())
}

pub fn has_hook(dir: &Path) -> bool {
    let runs_us = |text: String| {
        let is_hook =
            |line: &str| line.contains("command") && line.contains("polymut") && line.contains(" hook");
        text.lines().any(is_hook)
    };
    [SETTINGS, ".claude/settings.local.json"]
        .iter()
        .any(|name| fs::read_to_string(dir.join(name)).is_ok_and(runs_us))
}

/// Returns a line for each file.
pub fn add(dir: &Path) -> Result<Vec<String>> {
    let path = dir.join(SETTINGS);
    let added = match fs::read_to_string(&path) {
        _ if has_hook(dir) => format!("Kept {SETTINGS}: the hook is there already"),
        Err(error) if error.kind() == ErrorKind::NotFound => create(dir, SETTINGS, &with_hook("{\n}\n")?)?,
        text => {
            text.map_err(anyhow::Error::from).and_then(|text| replace(&path, &with_hook(&text)?)).map_err(
                |error| {
                    let next = "correct it, or add the hook as docs/agents.md shows. The file is as it was";
                    Problem::usage(format!("cannot add the hook to {SETTINGS}"), next)
                        .cause(format!("{error:#}"))
                },
            )?;
            format!("Added the Stop hook to {SETTINGS}")
        }
    };
    Ok(vec![added, create(dir, RULES, include_str!("rules.md"))?])
}

/// The rest keeps its order and its layout.
fn with_hook(settings: &str) -> Result<String> {
    let root = CstRootNode::parse(settings, &ParseOptions::default())?;
    let stop = root.object_value_or_create().and_then(|all| all.object_value_or_create("hooks"));
    let stop = stop.and_then(|hooks| hooks.array_value_or_create("Stop"));
    let stop = stop.context("`hooks` must be an object, and its `Stop` a list")?;
    stop.append(json!({ "hooks": [{ "type": "command", "command": COMMAND, "timeout": 90 }] }));
    Ok(root.to_string())
}

/// In one step, through any link and with the same permissions.
fn replace(path: &Path, text: &str) -> Result<()> {
    let path = path.canonicalize()?;
    let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().set_permissions(path.metadata()?.permissions())?;
    draft.persist(path)?;
    Ok(())
}
