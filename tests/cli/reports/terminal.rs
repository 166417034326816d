//! The text report, progress, and shell completions.

use std::process::Command;

use super::samples::{Sample, shop, succeeding};
use crate::support::Project;

#[test]
fn each_undetected_mutant_is_a_diff_and_the_largest_group_is_first() {
    insta::assert_snapshot!("text", Sample::cart().render(&Project::empty(), &["--reporters", "text"]));
}

#[test]
fn thousands_of_mutants_fit_on_a_screen_unless_all_are_asked_for() {
    let (project, mut sample) = (Project::empty(), Sample::large(30));
    sample.file("src/unused.js", &"if (a < 1) f();\n".repeat(7), &[("unused", "NoCoverage"); 7]);
    let short = sample.render(&project, &["--reporters", "text"]);
    assert!(short.lines().count() <= 55, "{short}");
    assert!(
        short.starts_with("7 unreached mutants in unused, lines 1-7\nsrc/unused.js:1:7 no coverage"),
        "{short}"
    );
    assert!(short.contains("Not shown: 1502 undetected mutants, 20 files, 26 notes. Add --all"), "{short}");

    let whole = sample.render(&project, &["--reporters", "text", "--all"]);
    assert_eq!(whole.matches(" survived boundary").count(), 1500);
    assert!(whole.contains("src/part2/file29.js  ") && !whole.contains("Not shown"));
}

#[test]
fn users_text_cannot_steer_the_terminal() {
    let report = Sample::hostile().render(&Project::empty(), &["--reporters", "text"]);
    assert!(report.contains(r"\u{1b}[31m") && !report.contains(['\u{1b}', '\r']), "{report}");
}

#[test]
fn progress_is_plain_lines_on_standard_error() {
    let run = shop().run(&[]);
    assert!(run.stderr.contains("plain trials: 0/4\n") && !run.stderr.contains('\u{1b}'), "{}", run.stderr);
    assert!(
        run.stdout.contains("Mutation score 50.00%, covered score 50.00%") && !run.stdout.contains("0/4")
    );
}

#[test]
fn a_terminal_gets_a_bar_with_the_time_left() {
    let project = shop();
    project.write("slow.sh", "sleep 0.6; sh test.sh");
    let mut terminal = Command::new("python3");
    terminal.args(["-c", "import pty, sys; pty.spawn(sys.argv[1:])", env!("CARGO_BIN_EXE_polymut")]);
    terminal.args(["run", "--jobs", "1", "--test-command", "sh slow.sh", "--cache-dir", "../cache"]);
    let screen = succeeding(terminal.current_dir(&project.dir).env("TERM", "xterm").env_remove("NO_COLOR"));
    assert!(screen.contains('━') && screen.contains("/4, about ") && screen.contains("s left"), "{screen}");
}

#[test]
fn bash_completes_commands_and_options() {
    let project = Project::empty();
    project.write("completions", succeeding(&mut project.command(&["completions", "bash"])));
    let script = ". ./completions; COMP_WORDS=(polymut run --sha); COMP_CWORD=2; _polymut polymut --sha run; echo $COMPREPLY";
    assert_eq!(succeeding(Command::new("bash").args(["-c", script]).current_dir(&project.dir)), "--shard\n");
}
