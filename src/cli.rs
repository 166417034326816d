//! The command line.

use std::ffi::OsString;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, Parser, Subcommand};

use crate::adapters::TOOLCHAINS;
use crate::config::Settings;
use crate::engine::Engine;
use crate::mutate::Catalogue;
use crate::problem::{Exit, Problem};
use crate::process::{interrupt, reaper};
use crate::report::{Reporter, Thresholds};
use crate::run;

const EXAMPLES: &str = "\
Examples:
  polymut run                              judge every mutant of the projects here
  polymut run --mutate src/cart.ts:10-40   only these lines
  polymut run --break-at 80                exit 1 when the score is under 80
  polymut list                             the mutants, with no test run";

/// Makes small faults in your code, runs your tests, and shows which faults no test notices.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    /// Work in this folder
    #[arg(short = 'C', value_name = "DIR", global = true)]
    dir: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Find the projects, judge their mutants and report
    Run(Options),
    /// Print the mutants that `run` would judge, with no test run
    List {
        /// Print them in the format of mutation.json
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        options: Options,
    },
    /// Print every operator and preset, with an example
    Operators,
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

#[derive(Args)]
pub struct Options {
    /// A file, folder or glob to mutate; `!GLOB` excludes, `FILE:10-20` takes lines [default: production source]
    #[arg(long, value_name = "GLOB")]
    pub mutate: Vec<String>,
    /// Presets, operators or .scm files, comma-separated; `-NAME` removes one [default: default]
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_hyphen_values = true)]
    pub operators: Vec<String>,
    /// Exit 1 when the score is under N
    #[arg(long, value_name = "N", value_parser = Thresholds::parse_percent)]
    pub break_at: Option<f64>,
    /// How many workers [default: the cores that this process may use]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// How mutants are judged [default: fast]
    #[arg(long)]
    pub engine: Option<Engine>,
    /// Test with this command, whatever any config says
    #[arg(long, value_name = "CMD")]
    pub test_command: Option<String>,
    /// Reuse no earlier verdict
    #[arg(long)]
    pub force: bool,
    /// Where verdicts and builds are kept between runs [default: your cache folder]
    #[arg(long, value_name = "DIR")]
    pub cache_dir: Option<PathBuf>,
    /// Reports to make, comma-separated [default: text,json,html]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub reporters: Vec<Reporter>,
    /// Where report files go [default: reports/mutation]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Print the time of each phase, and the mutants on each rung
    #[arg(long)]
    pub timings: bool,
}

pub fn main() -> Exit {
    std::panic::set_hook(Box::new(|panic| {
        let problem = Problem::usage("polymut met a fault of its own", "report it, with this message");
        let _ = writeln!(io::stderr(), "error: {}", problem.cause(panic.to_string()));
        std::process::exit(Exit::Usage as i32);
    }));
    match dispatch(Cli::parse()) {
        _ if interrupt::happened() => Exit::Interrupted,
        Ok(exit) => exit,
        Err(error) if is_closed_pipe(&error) => Exit::Done,
        Err(error) => {
            eprintln!("error: {error:#}");
            Problem::exit_of(&error)
        }
    }
}

/// A reader such as `head` has seen enough.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

fn dispatch(Cli { dir, command }: Cli) -> Result<Exit> {
    if let Some(dir) = dir {
        std::env::set_current_dir(&dir).map_err(|error| {
            Problem::usage(
                format!("cannot work in {}: {error}", dir.display()),
                "give -C a folder that exists",
            )
        })?;
    }
    match command {
        Command::Run(options) => return run::run(&Settings::load(options)?),
        Command::List { json, options } => run::list(&Settings::load(options)?, json)?,
        Command::Operators => io::stdout().write_all(Catalogue::reference().as_bytes())?,
        Command::Internal(Internal::Reap { scratch }) => reaper::serve(&scratch)?,
        Command::Internal(Internal::Worker { toolchain, arguments }) => {
            let known = TOOLCHAINS.iter().find(|known| known.name() == toolchain);
            known.context("no such toolchain")?.serve(&arguments)?;
        }
    }
    Ok(Exit::Done)
}
