//! The command line.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::adapters::TOOLCHAINS;
use crate::config::options::{Folders, Gates, Judging, Narrowing, Options, ProjectOptions, Reporting};
use crate::config::{self, Settings};
use crate::mutate::Catalogue;
use crate::problem::{Exit, Problem};
use crate::process::interrupt;
use crate::{hook, init, run, scratch};

const EXAMPLES: &str = "\
Examples:
  polymut run                              judge every mutant of the projects here
  polymut run --mutate src/cart.ts:10-40   only these lines
  polymut run --since origin/main          only the lines that this branch changes
  polymut run --break-at 80                exit 1 when the score is under 80
  polymut list                             the mutants, with no test run";

/// Makes small faults in your code, runs your tests, and shows which faults no test notices.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    folders: Folders,
}

#[derive(Subcommand)]
enum Command {
    /// Find the projects, judge their mutants and report
    #[command(after_help = EXAMPLES)]
    Run {
        /// Run again each time that a file is saved, and judge only what that affects
        #[arg(long)]
        watch: bool,
        #[command(flatten)]
        options: Options,
    },
    /// Print the mutants that `run` would judge, with no test run
    #[command(after_help = "Examples:
  polymut list --mutate src/cart.ts         the mutants of one file
  polymut list --operators stryker --json   Stryker's set, for a script")]
    List {
        /// Print them in the format of mutation.json
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        options: Options,
    },
    /// Print one mutant as a patch that `git apply` takes
    #[command(after_help = "Examples:
  polymut show ID | git apply      put the mutant in your source
  polymut show ID | git apply -R   take it out again")]
    Show {
        /// As reports and `list` print it
        id: String,
        #[command(flatten)]
        project: ProjectOptions,
    },
    /// Show which tests detect which mutants: those that matter most, and those that detect nothing
    #[command(after_help = "Examples:
  polymut tests --mutate src/cart.ts   which tests detect this file's mutants")]
    Tests {
        /// Print each test with the ids of the mutants that it detects
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        options: Options,
    },
    /// Join the mutation.json files of a run's shards, and report as `run` does
    #[command(after_help = "Examples:
  polymut merge shards/*/mutation.json --break-at 80   one report and one gate for all shards")]
    Merge {
        #[arg(required = true, value_name = "REPORT")]
        reports: Vec<PathBuf>,
        #[command(flatten)]
        reporting: Reporting,
    },
    /// Act as a coding agent's Stop hook: judge its change, and send it back for the tests that are missing
    Hook {
        /// Answer after at most this long, with the verdicts so far
        #[arg(long, value_name = "SECONDS", default_value_t = 50)]
        budget: u64,
        /// Judge what differs from the merge base with REF [default: the default branch]
        #[arg(long, value_name = "REF")]
        since: Option<String>,
        #[command(flatten)]
        project: ProjectOptions,
        #[command(flatten)]
        judging: Judging,
        #[command(flatten)]
        gates: Gates,
    },
    /// Write polymut.toml from what is found here, another tool's config included
    Init(init::Answers),
    /// Print the JSON Schema of polymut.toml, for an editor
    Schema,
    /// Print every operator and preset, with an example
    Operators,
    /// Print the script that completes polymut's commands in a shell
    #[command(after_help = "Examples:
  source <(polymut completions bash)   in ~/.bashrc
  polymut completions fish | source    in config.fish")]
    Completions { shell: Shell },
    #[command(hide = true, subcommand)]
    Internal(Internal),
}

/// The processes that polymut starts from its own binary.
#[derive(Subcommand)]
enum Internal {
    Reap {
        scratch: PathBuf,
    },
    Worker {
        toolchain: String,
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
}

pub fn main() -> Exit {
    std::panic::set_hook(Box::new(|panic| {
        let problem = Problem::usage("polymut met a fault of its own", "report it, with this message");
        let _ = writeln!(io::stderr(), "error: {}", problem.cause(panic.to_string()));
        std::process::exit(Exit::Usage as i32);
    }));
    let cli = Cli::parse_from(arguments());
    // The hook interrupts itself when its time is up, and still answers.
    let is_hook = matches!(cli.command, Command::Hook { .. });
    match dispatch(cli) {
        _ if interrupt::happened() && !is_hook => Exit::Interrupted,
        Ok(exit) => exit,
        Err(error) if is_closed_pipe(&error) => Exit::Done,
        Err(error) => {
            eprintln!("error: {error:#}");
            Problem::exit_of(&error)
        }
    }
}

/// Tools that take a program and no arguments start a worker through a link named `polymut-worker-TOOLCHAIN.WORD`.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    let program = PathBuf::from(arguments.first().cloned().unwrap_or_default());
    let linked = program.file_name().and_then(|name| name.to_str()?.strip_prefix("polymut-worker-"));
    if let Some((toolchain, word)) = linked.and_then(|name| name.split_once('.')) {
        arguments.splice(1..1, ["internal", "worker", toolchain, "--", word].map(OsString::from));
    }
    arguments
}

/// A reader such as `head` has seen enough.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

fn dispatch(Cli { command, folders }: Cli) -> Result<Exit> {
    if let Some(dir) = &folders.dir {
        std::env::set_current_dir(dir).map_err(|error| {
            Problem::usage(
                format!("cannot work in {}: {error}", dir.display()),
                "give -C a folder that exists",
            )
        })?;
    }
    let settings = |options| Settings::load(options, folders.clone());
    match command {
        Command::Run { watch: true, options } => return crate::watch::watch(|| settings(options.clone())),
        Command::Run { options, .. } => return run::run(&settings(options)?),
        Command::Tests { json, options } => {
            return run::tests(&Settings { kill_matrix: true, ..settings(options)? }, json);
        }
        Command::List { json, options } => run::list(&settings(options)?, json)?,
        Command::Show { id, project } => {
            let narrowing = Narrowing { only: vec![id], ..Narrowing::default() };
            run::show(&settings(Options { project, narrowing, ..Options::default() })?)?;
        }
        Command::Merge { reports, reporting } => {
            return run::merge(&reports, &settings(Options { reporting, ..Options::default() })?);
        }
        Command::Hook { budget, since, project, judging, gates } => {
            let narrowing = Narrowing { since, ..Narrowing::default() };
            let reporting = Reporting { gates, ..Reporting::default() };
            hook::hook(
                settings(Options { project, narrowing, judging, reporting }),
                Duration::from_secs(budget),
            )?;
        }
        Command::Completions { shell } => {
            // Written straight to a closed pipe, it would panic.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "polymut", &mut script);
            io::stdout().write_all(&script)?;
        }
        Command::Init(answers) => init::init(&settings(Options::default())?, &answers)?,
        Command::Schema => io::stdout().write_all(config::schema().as_bytes())?,
        Command::Operators => io::stdout().write_all(Catalogue::reference().as_bytes())?,
        Command::Internal(Internal::Reap { scratch }) => scratch::reap(&scratch)?,
        Command::Internal(Internal::Worker { toolchain, arguments }) => {
            let known = TOOLCHAINS.iter().find(|known| known.name() == toolchain);
            known.context("no such toolchain")?.serve(&arguments)?;
        }
    }
    Ok(Exit::Done)
}
