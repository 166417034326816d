//! `polymut init`: shows what it finds, asks what it cannot know, and writes polymut.toml. It replaces no file.

mod claude;
mod document;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};
use clap::Args;
use toml::{Table, Value};

use crate::config::Thresholds;
use crate::config::{FILE, Origin, Settings};
use crate::problem::Problem;
use crate::project::scope::Scope;
use crate::project::{self, Project};
use crate::words::{counted, printable};

#[derive(Args)]
pub struct Answers {
    /// Ask nothing: set no threshold, and add the hook only if the project uses Claude Code
    #[arg(long, short)]
    yes: bool,
    /// Add the Stop hook and a rules file for Claude Code
    #[arg(long, conflicts_with = "no_hook")]
    hook: bool,
    /// Do not add them
    #[arg(long)]
    no_hook: bool,
}

pub fn init(settings: &Settings, answers: &Answers) -> Result<()> {
    let dir = &settings.dir;
    match &settings.origin {
        Origin::Own => say(&format!("Kept {FILE}: it is there already"))?,
        Origin::Nothing => write(settings, Table::new(), &[], answers)?,
        Origin::Peers { table, source, warnings } => {
            let remarks = [&[format!("Converted from {source}.")], &warnings[..]].concat();
            write(settings, table.clone(), &remarks, answers)?;
        }
    }
    if answers.hook
        || !answers.no_hook && !claude::has_hook(dir) && answers.want_hook(claude::is_used(dir))?
    {
        claude::add(dir)?.iter().try_for_each(|line| say(line))?;
    }
    say("Next: polymut run")
}

fn write(settings: &Settings, mut table: Table, remarks: &[String], answers: &Answers) -> Result<()> {
    let scope = Scope::new(settings, None)?;
    let projects = project::find(settings, &scope)?;
    let mut entries: Vec<Table> =
        table.remove("project").map(Value::try_into).transpose()?.unwrap_or_default();
    for project in &projects {
        let Some(command) = show(project, answers)? else { continue };
        let path = Value::from(project.name.as_str());
        let known = entries.iter().position(|entry| entry["path"] == path);
        let mut entry = known.map(|index| entries.remove(index)).unwrap_or_default();
        entry.extend([("path".to_owned(), path), ("test-command".to_owned(), command.into())]);
        entries.push(entry);
    }
    table.extend((!entries.is_empty()).then(|| ("project".to_owned(), entries.into())));
    // A peer lets a pattern match nothing, and polymut.toml does not.
    if let Some(Value::Array(patterns)) = table.get_mut("mutate") {
        let files = projects.iter().flat_map(|project| &project.files);
        let names: Vec<&str> = files.map(|file| file.name.as_str()).collect();
        patterns.retain(|pattern| scope.idle(&names).all(|idle| pattern.as_str() != Some(idle)));
    }
    if settings.thresholds.break_at.is_none()
        && let Some(percent) = answers.threshold()?
        && let Value::Table(thresholds) = table.entry("thresholds").or_insert_with(|| Table::new().into())
    {
        thresholds.insert("break".into(), percent.into());
    }
    say(&create(&settings.dir, FILE, &document::write(table, remarks)?)?)
}

/// Returns the test command that the user names, if none was found.
fn show(project: &Project, answers: &Answers) -> Result<Option<String>> {
    let (name, files) = (&project.name, counted(project.files.len(), "source file"));
    let found = format!("Found a {} project in {name}, with {files}", project.toolchain.name());
    match project.adapter.commands() {
        Ok(commands) => say(&format!("{found}, tested by `{}`", commands.test)).map(|()| None),
        Err(error) => {
            say(&format!("{found}, but {}", error.to_string().lines().next().unwrap_or_default()))?;
            Ok(answers
                .ask("Which command runs its tests? [none for now]")?
                .filter(|command| !command.is_empty()))
        }
    }
}

impl Answers {
    fn threshold(&self) -> Result<Option<f64>> {
        loop {
            let answer = self.ask("Under which score should a run fail? [none]")?.unwrap_or_default();
            match Thresholds::parse_percent(answer.trim_end_matches('%')) {
                Ok(percent) => return Ok(Some(percent)),
                Err(_) if answer.is_empty() || answer == "none" => return Ok(None),
                Err(why) => eprintln!("{why}"),
            }
        }
    }

    fn want_hook(&self, usual: bool) -> Result<bool> {
        let question = "Add a Stop hook and a rules file, so that Claude Code tests what it changes?";
        Ok(match self.ask(&format!("{question} [{}]", if usual { "Y/n" } else { "y/N" }))? {
            Some(answer) if answer.is_empty() => usual,
            Some(answer) => answer.starts_with(['y', 'Y']),
            None => self.yes && usual,
        })
    }

    /// `None` when nobody is there to answer.
    fn ask(&self, question: &str) -> Result<Option<String>> {
        if self.yes {
            return Ok(None);
        }
        eprint!("{question} ");
        let answer = io::stdin().lines().next().transpose().context("cannot read the answer")?;
        if answer.is_none() {
            eprintln!();
        }
        Ok(answer.map(|answer| answer.trim().to_owned()))
    }
}

/// Writes a file that is not there, and returns a line that says what it did.
fn create(dir: &Path, name: &str, text: &str) -> Result<String> {
    let path = dir.join(name);
    let written =
        fs::create_dir_all(path.parent().unwrap_or(dir)).and_then(|()| match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                Ok(format!("Kept {name}: it is there already"))
            }
            file => file?.write_all(text.as_bytes()).map(|()| format!("Wrote {name}")),
        });
    Ok(written.map_err(|error| {
        Problem::usage(format!("cannot write {name}"), "check the folder's permissions")
            .cause(error.to_string())
    })?)
}

fn say(line: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", printable(line))?)
}
