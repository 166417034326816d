//! The extension that every Maven in a sandbox loads: see adapters/maven/listener.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use parking_lot::Mutex;

use crate::adapters::jvm::copy_tree;
use crate::adapters::jvm::jdk::{self, Jdk, QUICK_FLAGS};
use crate::problem::Problem;
use crate::scratch::Sandbox;

const GET_A_JDK: &str = "install a JDK, or point JAVA_HOME at one";

pub fn jdk() -> Result<Jdk> {
    let home = jdk::usual_home().ok_or_else(|| Problem::usage("`javac` is not installed", GET_A_JDK))?;
    Ok(Jdk::new(home, "maven"))
}

/// Gives every Maven that starts in this sandbox the listener, a temporary folder that it may write, and a quick start.
pub fn environment(sandbox: &Sandbox, properties: &str) -> Result<Vec<(OsString, OsString)>> {
    let paths = [("java.io.tmpdir", sandbox.temp.clone()), ("maven.ext.class.path", folder(sandbox)?)];
    let paths = paths.map(|(name, path)| format!("-D{name}={}", path.display()));
    let add = |name: &str, words: String| jdk::with_options(sandbox, name, &words);
    let flags = format!("{} {properties}", QUICK_FLAGS.join(" "));
    // `mvn` splits its variable at any space. The JVM's own knows quotes, but makes every JVM print a line.
    Ok(if paths.iter().any(|path| path.contains(char::is_whitespace)) {
        vec![add("MAVEN_OPTS", flags), add("JAVA_TOOL_OPTIONS", format!("\"{}\"", paths.join("\" \"")))]
    } else {
        vec![add("MAVEN_OPTS", [flags, paths.join(" ")].join(" "))]
    })
}

/// Its classes and resources, which the first call puts there.
fn folder(sandbox: &Sandbox) -> Result<PathBuf> {
    static ALONE: Mutex<()> = Mutex::new(());
    let (_alone, folder) = (ALONE.lock(), sandbox.shared.join("maven/listener"));
    if !folder.exists() {
        let classes =
            jdk()?.compiled(sandbox, "listener", &["maven/listener", "jvm/tools"], "maven/maven-api")?;
        let failed = Problem::usage("javac cannot compile polymut's Maven extension", GET_A_JDK);
        copy_tree(&classes.map_err(|output| failed.cause(output))?, &folder)?;
    }
    Ok(folder)
}
