//! The user's JDK: its flags for short runs, and polymut's Java sources as compiled by it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::Result;

use crate::assets::{self, Adapters};
use crate::scratch::Sandbox;

/// The quick compiler only, and the serial collector unless the user names another.
pub const QUICK_FLAGS: [&str; 7] = [
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:TieredStopAtLevel=1",
    "-XX:+NeverActAsServerClassMachine",
    "-XX:ReservedCodeCacheSize=240m",
    "-XX:-UsePerfData",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
];

/// A JDK, and polymut's Java for one build tool.
pub struct Jdk {
    home: PathBuf,
    /// The tool's folder under `adapters/`.
    adapter: &'static str,
}

/// The home of the one that `mvn` and `gradle` would start with.
pub fn usual_home() -> Option<PathBuf> {
    let in_home =
        env::var_os("JAVA_HOME").and_then(|home| which::which(Path::new(&home).join("bin/javac")).ok());
    let javac = in_home.or_else(|| which::which("javac").ok())?.canonicalize().ok()?;
    Some(javac.parent()?.parent()?.into())
}

pub fn version(home: &Path) -> String {
    fs::read_to_string(home.join("release")).unwrap_or_default()
}

/// The name of a build tool's main jar, whose size tells builds apart where the name has no version.
pub fn tool_version(program: &str, jar_prefix: &str) -> Option<String> {
    let jars = fs::read_dir(which::which(program).ok()?.canonicalize().ok()?.parent()?.with_file_name("lib"))
        .ok()?;
    let jar = jars.flatten().find(|jar| jar.file_name().to_string_lossy().starts_with(jar_prefix))?;
    Some(format!("{} {}", jar.file_name().display(), fs::metadata(jar.path()).ok()?.len()))
}

pub fn variable(sandbox: &Sandbox, name: &str) -> String {
    sandbox.variable(name).unwrap_or_default().to_string_lossy().into_owned()
}

/// That variable with more options in front, so that the user's own win.
pub fn with_options(sandbox: &Sandbox, name: &str, words: &str) -> (OsString, OsString) {
    (name.into(), format!("{words} {}", variable(sandbox, name)).into())
}

impl Jdk {
    pub fn new(home: PathBuf, adapter: &'static str) -> Self {
        Self { home, adapter }
    }

    pub fn command(&self, sandbox: &Sandbox, program: &str) -> Command {
        sandbox.command(self.home.join("bin").join(program))
    }

    /// Where the classes are kept between runs.
    fn classes(&self, sandbox: &Sandbox) -> Result<PathBuf> {
        let mut digest = blake3::Hasher::new();
        digest.update(format!("{:?}{}", self.home, version(&self.home)).as_bytes());
        let names =
            Adapters::iter().filter(|name| name.starts_with("jvm/") || name.starts_with(self.adapter));
        for file in names.filter_map(|name| Adapters::get(&name)) {
            digest.update(&file.data);
        }
        let folder = sandbox.builds.join(format!("java-{}", &digest.finalize().to_hex()[..12]));
        fs::create_dir_all(&folder)?;
        Ok(folder)
    }

    /// Tells Tools.java, in this command's JVM, where its sources and classes lie.
    pub fn lend_tools(&self, sandbox: &Sandbox, command: &mut Command) -> Result<()> {
        command
            .env("POLYMUT_JAVA_SOURCES", &sandbox.shared)
            .env("POLYMUT_JAVA_CLASSES", self.classes(sandbox)?);
        Ok(())
    }

    /// The folder, with this name, of the classes of some folders under `adapters/`; or what javac says of them.
    /// Those of `stubs` are only compiled against.
    pub fn compiled(
        &self,
        sandbox: &Sandbox,
        name: &str,
        parts: &[&str],
        stubs: &str,
    ) -> Result<Result<PathBuf, String>> {
        ["jvm", self.adapter]
            .iter()
            .try_for_each(|folder| assets::unpack_adapter(folder, &sandbox.shared))?;
        let kept = self.classes(sandbox)?.join(name);
        if kept.exists() {
            return Ok(Ok(kept));
        }
        let (draft, mut javac) = (tempfile::tempdir_in(&sandbox.builds)?, self.command(sandbox, "javac"));
        javac.args(QUICK_FLAGS.map(|flag| format!("-J{flag}")));
        javac.args(["-proc:none", "-implicit:none", "-XDstringConcat=inline", "-encoding", "UTF-8"]);
        javac
            .arg("-d")
            .arg(draft.path())
            .arg("-cp")
            .arg(draft.path())
            .arg("-sourcepath")
            .arg(sandbox.shared.join(stubs));
        let is_source = |name: &str| {
            name.ends_with(".java") && parts.iter().any(|part| Path::new(name).starts_with(part))
        };
        javac.args(Adapters::iter().filter(|name| is_source(name)).map(|name| sandbox.shared.join(&*name)));
        let finished = sandbox.run(javac, None)?;
        if !finished.passed() {
            return Ok(Err(finished.output));
        }
        fs::rename(draft.keep(), &kept)?;
        Ok(Ok(kept))
    }
}
