//! Digests polymut's own source, so that one build never reuses another's verdicts.

use std::hash::{DefaultHasher, Hash, Hasher};

fn main() {
    let mut hasher = DefaultHasher::new();
    // Debug builds read the other folders at run time, so that editing them needs no rebuild.
    let is_release = std::env::var("PROFILE").is_ok_and(|profile| profile == "release");
    for folder in if is_release { &["src", "adapters", "grammars"][..] } else { &["src"] } {
        println!("cargo::rerun-if-changed={folder}");
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten() {
            std::fs::read(entry.path()).unwrap_or_default().hash(&mut hasher);
        }
    }
    println!("cargo::rustc-env=POLYMUT_SOURCE_DIGEST={:x}", hasher.finish());
}
