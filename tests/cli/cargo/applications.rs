//! The set-ups of real applications: tokio tests, features, a build script and a procedural macro.

use super::expect;
use crate::support::Project;

#[test]
#[ignore = "slow"]
fn the_engines_agree_on_a_service() {
    let operators = "arithmetic,boundary,compound-assignment,drop-await";
    expect(
        &Project::fixture("cargo-service").engines_agree(&["--operators", operators, "--jobs", "1"]),
        &[
            ("order.units / order.price", "detected"),
            ("tokio::task::spawn_blocking(move || units >= 10).await.unwrap()", "undetected"),
            ("price + 4", "detected"),
            ("entries / 2", "Ignored"),
            ("kilos / 1000", "detected"),
            ("pounds / 454", "undetected"),
            ("let name = &words[words.len() + 2];", "CompileError"),
            ("body.split(':').count() + 1", "detected"),
        ],
    );
}
