//! The user's JDK: its flags for short runs, and polymut's Java sources as compiled by it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;
use parking_lot::Mutex;

use super::install::copy_tree;
use crate::assets::{self, Adapters};
use crate::problem::Problem;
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

/// The one that `mvn` would choose.
fn tool(name: &str) -> Option<PathBuf> {
    let in_home =
        env::var_os("JAVA_HOME").and_then(|home| which::which(Path::new(&home).join("bin").join(name)).ok());
    in_home.or_else(|| which::which(name).ok())?.canonicalize().ok()
}

pub fn version() -> String {
    tool("java")
        .and_then(|java| fs::read_to_string(java.parent()?.with_file_name("release")).ok())
        .unwrap_or_default()
}

/// The name of its core's jar, whose size tells builds apart where the name has no version.
pub fn maven_version() -> String {
    let core = || {
        let jars =
            fs::read_dir(which::which("mvn").ok()?.canonicalize().ok()?.parent()?.with_file_name("lib"))
                .ok()?;
        let jar = jars.flatten().find(|jar| jar.file_name().to_string_lossy().starts_with("maven-core"))?;
        Some(format!("{} {}", jar.file_name().display(), fs::metadata(jar.path()).ok()?.len()))
    };
    core().unwrap_or_default()
}

pub fn sources(sandbox: &Sandbox) -> PathBuf {
    sandbox.shared.join("maven")
}

/// Where their classes are kept between runs.
pub fn classes(sandbox: &Sandbox) -> Result<PathBuf> {
    let mut digest = blake3::Hasher::new();
    digest.update(format!("{:?}{}", tool("java"), version()).as_bytes());
    for file in
        Adapters::iter().filter(|name| name.starts_with("maven/")).filter_map(|name| Adapters::get(&name))
    {
        digest.update(&file.data);
    }
    let folder = sandbox.builds.join(format!("java-{}", &digest.finalize().to_hex()[..12]));
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// Gives every Maven that starts in this sandbox the listener, a temporary folder that it may write, and a quick start.
pub fn maven_environment(sandbox: &Sandbox, properties: &str) -> Result<Vec<(OsString, OsString)>> {
    let paths = [("java.io.tmpdir", sandbox.temp.clone()), ("maven.ext.class.path", listener(sandbox)?)];
    let paths = paths.map(|(name, path)| format!("-D{name}={}", path.display()));
    let usual = sandbox.command("mvn");
    let own = |name: &str| {
        let set = usual
            .get_envs()
            .find(|(known, _)| *known == name)
            .and_then(|(_, value)| value.map(OsString::from));
        set.or_else(|| env::var_os(name)).unwrap_or_default().to_string_lossy().into_owned()
    };
    let add = |name: &str, words: String| (name.into(), format!("{words} {}", own(name)).into());
    let flags = format!("{} {properties}", QUICK_FLAGS.join(" "));
    // `mvn` splits its variable at any space. The JVM's own knows quotes, but makes every JVM print a line.
    Ok(if paths.iter().any(|path| path.contains(char::is_whitespace)) {
        vec![add("MAVEN_OPTS", flags), add("JAVA_TOOL_OPTIONS", format!("\"{}\"", paths.join("\" \"")))]
    } else {
        vec![add("MAVEN_OPTS", [flags, paths.join(" ")].join(" "))]
    })
}

/// The folder of the Maven extension, which the first call fills.
fn listener(sandbox: &Sandbox) -> Result<PathBuf> {
    static ALONE: Mutex<()> = Mutex::new(());
    let (_alone, folder) = (ALONE.lock(), sources(sandbox).join("listener"));
    if !folder.exists() {
        assets::unpack_adapter("maven", &sandbox.shared)?;
        let kept = classes(sandbox)?.join("listener");
        if !kept.exists() {
            let draft = tempfile::tempdir_in(&sandbox.builds)?;
            compile_listener(sandbox, &folder, draft.path())?;
            fs::rename(draft.keep(), &kept)?;
        }
        copy_tree(&kept, &folder)?;
    }
    Ok(folder)
}

fn compile_listener(sandbox: &Sandbox, folder: &Path, into: &Path) -> Result<()> {
    let next = "install a JDK, or point JAVA_HOME at one";
    let mut javac =
        sandbox.command(tool("javac").ok_or_else(|| Problem::usage("`javac` is not installed", next))?);
    javac.args(QUICK_FLAGS.map(|flag| format!("-J{flag}")));
    javac
        .args(["-proc:none", "-implicit:none", "-XDstringConcat=inline", "-d"])
        .arg(into)
        .arg("-cp")
        .arg(into);
    javac.arg("-sourcepath").arg(sources(sandbox).join("maven-api"));
    for file in fs::read_dir(folder.join("polymut/listener"))? {
        javac.arg(file?.path());
    }
    let finished = sandbox.run(javac, None)?;
    if finished.passed() {
        return Ok(());
    }
    Err(Problem::usage("javac cannot compile polymut's Maven extension", next).cause(finished.output).into())
}
