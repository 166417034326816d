//! A Java worker: passes each request to the JVM of its module, and starts another when one is worn or gone.

use std::collections::BTreeMap;
use std::env;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::jdk::QUICK_FLAGS;
use crate::protocol::{Greeting, Outcome, REPLIES_PIPE, REQUESTS_PIPE, Request, SITES_VARIABLE};

/// As in Worker.java.
const MARK: &[u8] = b"polymut-reply ";
const RENEW: &[u8] = b"renew\n";
/// Woven methods are long, and a class made to speed up one reflective call dies with its load.
const WORKER_FLAGS: [&str; 2] = ["-XX:-DontCompileHugeMethods", "-Dsun.reflect.inflationThreshold=2000"];
/// The JVMs of this many modules stay alive.
const MOST_JVMS: usize = 3;

#[derive(Deserialize)]
struct Settings {
    java: PathBuf,
    suites: Vec<Suite>,
}

/// As in Suite.java.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Suite {
    name: String,
    /// The classes of each JVM that the build would start, which is a unit.
    forks: Vec<Vec<String>>,
    classpath: Vec<PathBuf>,
    dir: PathBuf,
    #[serde(default)]
    arguments: Vec<String>,
    #[serde(default)]
    arg_line: String,
    env: BTreeMap<String, Option<String>>,
}

impl Suite {
    fn units(&self) -> Vec<String> {
        let of_fork = |fork: &Vec<String>| format!("{} {}", self.name, fork[0]);
        if self.forks.len() == 1 { vec![self.name.clone()] } else { self.forks.iter().map(of_fork).collect() }
    }
}

struct Jvm {
    suite: usize,
    process: Child,
    output: BufReader<ChildStdout>,
    is_new: bool,
}

impl Jvm {
    /// None if it ends with no reply.
    fn ask(&mut self, request: &str) -> Option<Vec<u8>> {
        writeln!(self.process.stdin.as_mut()?, "{request}").ok()?;
        loop {
            let mut line = Vec::new();
            self.output.read_until(b'\n', &mut line).ok().filter(|&length| length > 0)?;
            if let Some(reply) = line.strip_prefix(MARK) {
                return Some(reply.to_vec());
            }
        }
    }
}

impl Drop for Jvm {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

struct Supervisor<'a> {
    path: &'a Path,
    settings: Settings,
    /// The last used first.
    jvms: Vec<Jvm>,
    /// Exists once a new class loader has proved too little: tests load the project through the system's, or
    /// fail in a second load because they do what a JVM allows only once.
    needs_new_jvms: PathBuf,
}

/// `path` names the settings, which lie on the worker's board.
pub fn serve(path: &Path, shared: &Path) -> Result<()> {
    let settings: Settings = serde_json::from_slice(&fs::read(path)?)?;
    let mut replies = File::options().write(true).open(path.with_file_name(REPLIES_PIPE))?;
    let greeting = Greeting::Units(settings.suites.iter().flat_map(Suite::units).collect());
    writeln!(replies, "{}", serde_json::to_string(&greeting)?)?;
    let needs_new_jvms = shared.join("needs-new-jvms");
    let mut supervisor = Supervisor { path, settings, jvms: Vec::new(), needs_new_jvms };
    for line in BufReader::new(File::open(path.with_file_name(REQUESTS_PIPE))?).lines() {
        replies.write_all(&supervisor.answer(&line?)?)?;
    }
    Ok(())
}

impl Supervisor<'_> {
    fn answer(&mut self, line: &str) -> Result<Vec<u8>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Brief {
            outcome: Outcome,
            #[serde(default)]
            needs_new_jvms: bool,
            /// A test called `System.exit`, under a build tool that may take status 0 for a pass.
            #[serde(default)]
            rests_on_status: bool,
        }

        let request: Request = serde_json::from_str(line)?;
        let name = request.unit.split(' ').next().unwrap_or_default();
        let suite =
            self.settings.suites.iter().position(|suite| suite.name == name).context("no such unit")?;
        let at = self.jvms.iter().position(|jvm| jvm.suite == suite);
        let mut kept =
            at.map(|at| self.jvms.remove(at)).filter(|_| !request.fresh || !self.needs_new_jvms.exists());
        loop {
            let mut jvm = kept.take().map_or_else(|| self.start(suite), Ok)?;
            let Some(reply) = jvm.ask(line) else { bail!("the tests' JVM ended: {}", jvm.process.wait()?) };
            if reply == RENEW {
                continue;
            }
            let is_whole_control =
                request.fresh && request.tests.is_none() && request.on.is_empty() && request.splice.is_none();
            let Brief { outcome, needs_new_jvms, rests_on_status } = serde_json::from_slice(&reply)?;
            if rests_on_status && jvm.process.wait()?.success() {
                bail!("a test ended its JVM with status 0");
            }
            if needs_new_jvms || is_whole_control && !jvm.is_new && outcome != Outcome::Passed {
                File::create(&self.needs_new_jvms)?;
            }
            jvm.is_new = false;
            self.jvms.insert(0, jvm);
            self.jvms.truncate(MOST_JVMS);
            return Ok(reply);
        }
    }

    fn start(&self, index: usize) -> Result<Jvm> {
        let suite = &self.settings.suites[index];
        fs::write(
            self.path.with_file_name("switches"),
            format!("{} {}", env::var(SITES_VARIABLE)?, i64::MAX),
        )?;
        fs::create_dir_all(&suite.dir)?;
        let own = shlex::split(&suite.arg_line.replace('\\', "\\\\"))
            .context("surefire's argLine has an open quote")?;
        let mut java = Command::new(&self.settings.java);
        java.args(QUICK_FLAGS).args(WORKER_FLAGS);
        // Coverage decides no test.
        let is_coverage = |word: &str| {
            word.starts_with("-javaagent:") && (word.contains("org.jacoco") || word.contains("jacocoagent"))
        };
        java.args(own.iter().chain(&suite.arguments).filter(|word| !is_coverage(word)));
        java.arg("-cp")
            .arg(env::join_paths(suite.classpath.iter().map(PathBuf::as_path).chain(self.path.parent()))?)
            .arg("polymut.worker.Worker")
            .arg(self.path)
            .arg(index.to_string());
        for (name, value) in &suite.env {
            match value {
                Some(value) => java.env(name, value),
                None => java.env_remove(name),
            };
        }
        let mut process =
            java.current_dir(&suite.dir).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(process.stdout.take().context("it has no output")?);
        Ok(Jvm { suite: index, process, output, is_new: true })
    }
}
