//! Each sandbox's own Gradle user home. It shares the user's downloads and settings, and none of their daemons,
//! which are not confined.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;

use super::scripts::Scripts;
use crate::adapters::jvm::jdk::{self, QUICK_FLAGS};
use crate::adapters::{Furnishing, jvm, maven};
use crate::scratch::Sandbox;
use crate::{assets, platform};

const VARIABLE: &str = "GRADLE_USER_HOME";
/// The folders that Gradle downloads into.
const SHARED: [&str; 3] = ["caches", "wrapper", "jdks"];
/// Nothing of a mutant is kept, and nothing of one is assumed. Kotlin's daemon would be the user's.
const PROPERTIES: &str = "-Dorg.gradle.caching=false -Dorg.gradle.configuration-cache=false \
    -Dorg.gradle.unsafe.configuration-cache=false -Dorg.gradle.unsafe.isolated-projects=false \
    -Dorg.gradle.vfs.watch=false -Dorg.gradle.welcome=never -Dorg.gradle.daemon.idletimeout=600000 \
    -Dorg.gradle.project.kotlin.compiler.execution.strategy=in-process";

fn users(named: &str) -> PathBuf {
    let usual = || dirs::home_dir().unwrap_or_default().join(".gradle");
    std::path::absolute(named).unwrap_or_else(|_| usual())
}

/// Properties and init scripts, by their paths in a home.
fn settings_in(home: &Path) -> Vec<PathBuf> {
    let entries =
        ["", "init.d"].into_iter().flat_map(|folder| fs::read_dir(home.join(folder))).flatten().flatten();
    let files = entries.map(|entry| entry.path()).filter(|path| path.is_file());
    let mut names: Vec<PathBuf> =
        files.filter_map(|path| Some(path.strip_prefix(home).ok()?.into())).collect();
    names.sort();
    names
}

pub fn furnish(sandbox: &Sandbox) -> Result<Furnishing> {
    let (users, own) = (users(&jdk::variable(sandbox, VARIABLE)), sandbox.home.join("gradle-home"));
    assets::unpack_adapter("gradle", &sandbox.shared)?;
    fs::create_dir_all(own.join("init.d"))?;
    // Where the user's home cannot be written, downloads stay in the sandbox.
    let shared =
        Vec::from_iter(SHARED.into_iter().filter(|name| fs::create_dir_all(users.join(name)).is_ok()));
    for name in settings_in(&users).into_iter().chain(shared.iter().map(PathBuf::from)) {
        platform::symlink(users.join(&name), own.join(name))?;
    }
    platform::symlink(
        sandbox.shared.join("gradle/confine.gradle"),
        own.join("init.d/polymut-confine.gradle"),
    )?;

    // Only this variable reaches the daemon and leaves `org.gradle.jvmargs` as it is. Tests do not get it.
    let options = format!("{} \"-Djava.io.tmpdir={}\"", QUICK_FLAGS.join(" "), sandbox.temp.display());
    let env = vec![
        (VARIABLE.into(), own.into()),
        ("GRADLE_OPTS".into(), format!("{} {PROPERTIES}", jdk::variable(sandbox, "GRADLE_OPTS")).into()),
        jdk::with_options(sandbox, "JAVA_TOOL_OPTIONS", &options),
        ("POLYMUT_GRADLE_JVM_OPTIONS".into(), options.into()),
    ];
    Ok(Furnishing { env, writable: shared.iter().map(|name| users.join(name)).collect() })
}

/// A digest of the user's settings, and of the dependencies that can change while the scripts do not.
pub fn versions(scripts: &Scripts) -> String {
    let (home, mut digest) = (users(&env::var(VARIABLE).unwrap_or_default()), blake3::Hasher::new());
    for name in settings_in(&home).iter().filter(|name| name.to_string_lossy().contains("gradle")) {
        digest.update(&fs::read(home.join(name)).unwrap_or_default());
    }
    let places = |group: &str| {
        [
            home.join("caches/modules-2/files-2.1").join(group),
            maven::usual_repository().join(group.replace('.', "/")),
        ]
    };
    for (group, name) in &scripts.floating {
        let versions =
            places(group).map(|place| walkdir::WalkDir::new(place.join(name)).min_depth(1).max_depth(1));
        for version in versions.into_iter().flat_map(walkdir::WalkDir::sort_by_file_name).flatten() {
            digest.update(version.file_name().as_encoded_bytes());
        }
    }
    format!(
        "{}{}",
        digest.finalize(),
        jvm::snapshots(scripts.groups.iter().flat_map(|group| places(group)).collect())
    )
}
