//! Runs that are cut short, run twice at once, or run out of space.

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::{ENGINES, PRICE, PRICE_TESTS, only_replace, shop};
use crate::support::{Project, Run, text};

/// The second mutant starts a daemon, says so in a file, and waits for as long as that file stands.
fn stalling() -> Project {
    let tests = "\
import os, pathlib, subprocess, time
import shop

def test_first():
    assert shop.first() == 1

def test_second():
    stall = pathlib.Path(os.environ['STALL'])
    if shop.second() != 1 and stall.exists():
        daemon = subprocess.Popen(['sleep', '600'], start_new_session=True)
        (stall / 'draft').write_text(f'{os.getpid()} {daemon.pid}')
        (stall / 'draft').rename(stall / 'processes')
        time.sleep(600)
";
    let project = shop("def first():\n    return 1\n\ndef second():\n    return 1\n", tests);
    only_replace(&project, "integer", "1", "2");
    let stall = project.home.path().join("stall");
    let settings =
        format!("path = '.'\ntimeout = 600\nwritable = [{stall:?}]\nenv = {{ STALL = {stall:?} }}");
    project.write("polymut.toml", format!("operators = ['only.scm']\njobs = 1\n[[project]]\n{settings}"));
    project
}

/// Returns once the second mutant stalls, with the ids of its processes.
fn start_until_stalled(project: &Project, engine: &str) -> (Child, Vec<i32>) {
    let (stall, temp) = (project.home.path().join("stall"), project.home.path().join("temp"));
    [&stall, &temp].map(fs::create_dir).into_iter().for_each(Result::unwrap);
    let mut command = project.command(&["run", "--engine", engine]);
    let child = command.env("TMPDIR", temp).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    eventually("the mutant stalls", || stall.join("processes").exists());
    let ids = fs::read_to_string(stall.join("processes")).unwrap();
    (child, ids.split(' ').map(|id| id.parse().unwrap()).collect())
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let waits = (0..2400).map(|_| sleep(Duration::from_millis(50)));
    assert!(waits.into_iter().any(|()| holds()), "never: {what}");
}

fn assert_nothing_is_left(project: &Project, processes: &[i32]) {
    let is_running = |id: &i32| {
        let state = Command::new("ps").args(["-o", "stat=", "-p", &id.to_string()]).output().unwrap().stdout;
        !state.is_empty() && !state.starts_with(b"Z")
    };
    eventually("the processes end", || !processes.iter().any(is_running));
    let is_empty = |folder: &Path| fs::read_dir(folder).unwrap().next().is_none();
    eventually("the scratch space goes", || is_empty(&project.home.path().join("temp")));
}

#[test]
fn ctrl_c_keeps_the_verdicts_so_far_and_the_next_run_goes_on() {
    for engine in ENGINES {
        let project = stalling();
        let (mut child, processes) = start_until_stalled(&project, engine);
        kill(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_nothing_is_left(&project, &processes);

        fs::remove_dir_all(project.home.path().join("stall")).unwrap();
        let run = project.run(&["--engine", engine]);
        let reused = run.mutants.iter().map(|mutant| (mutant.status.as_str(), mutant.json["reused"] == true));
        assert_eq!(Vec::from_iter(reused), [("Killed", true), ("Survived", false)]);
    }
}

#[test]
fn sigkill_leaves_no_process_and_changes_no_file() {
    for engine in ENGINES {
        let project = stalling();
        let before = project.contents();
        let (mut child, processes) = start_until_stalled(&project, engine);
        child.kill().unwrap();
        child.wait().unwrap();
        assert_nothing_is_left(&project, &processes);
        assert!(project.contents() == before);
    }
}

fn statuses(run: &Run) -> Vec<&str> {
    run.mutants.iter().map(|mutant| mutant.status.as_str()).collect()
}

#[test]
fn two_runs_at_once_keep_each_others_verdicts() {
    let project = shop(PRICE, PRICE_TESTS);
    std::thread::scope(|scope| {
        for lines in ["shop.py:2", "shop.py:3-4"] {
            let project = &project;
            scope.spawn(move || project.run(&["--mutate", lines]));
        }
    });
    let both = ["--mutate", "shop.py:2", "--mutate", "shop.py:3-4"];
    let reused = project.run(&both);
    assert!(reused.mutants.iter().all(|mutant| mutant.json["reused"] == true));
    assert_eq!(statuses(&reused), statuses(&project.run(&[&both[..], &["--force"]].concat())));
}

#[test]
fn a_cut_off_cache_file_gives_no_wrong_verdict() {
    let project = shop(PRICE, PRICE_TESTS);
    let first = project.run(&[]);
    for entry in fs::read_dir(project.home.path().join("cache/verdicts")).unwrap() {
        let file = fs::File::options().write(true).open(entry.unwrap().path()).unwrap();
        file.set_len(file.metadata().unwrap().len() / 2).unwrap();
    }
    let second = project.run(&[]);
    assert_eq!(statuses(&second), statuses(&first));
    assert!(second.mutants.iter().all(|mutant| mutant.json["reused"] != true));
}

#[test]
fn a_full_disk_is_an_error_that_loses_nothing() {
    let project = shop(PRICE, PRICE_TESTS);
    let first = project.run(&[]);
    let report = fs::read(project.out().join("mutation.json")).unwrap();
    for options in [&["run"][..], &["run", "--force"]] {
        // No file may grow past 512 bytes, which fails writes as a full disk does.
        let polymut = project.command(options);
        let mut limited = Command::new("sh");
        limited.args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$@\"", "sh"]).current_dir(&project.dir);
        let output = limited.arg(polymut.get_program()).args(polymut.get_args()).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{}", text(&output.stderr));
        assert!(text(&output.stderr).contains("cannot write"), "{}", text(&output.stderr));
        assert_eq!(fs::read(project.out().join("mutation.json")).unwrap(), report);
    }
    let last = project.run(&[]);
    assert_eq!(statuses(&last), statuses(&first));
    assert!(last.mutants.iter().all(|mutant| mutant.json["reused"] == true));
}
