//! Mutants that do harm, to files of the test's own.

use std::fs;

use super::{ENGINES, PRICE, only_replace, shop};
use crate::support::{Project, text};

#[test]
fn a_mutant_cannot_delete_outside_its_copy() {
    let source = "\
import shutil

def clean(folder, name):
    shutil.rmtree(folder + '/' + name, ignore_errors=True)
";
    let project = shop(source, "");
    let precious = project.home.path().join("precious");
    fs::create_dir(&precious).unwrap();
    fs::write(precious.join("thesis.txt"), "years of work").unwrap();
    let calls = format!("clean({precious:?}, 'old'); clean({:?}, 'old')", project.dir);
    project.write("test_shop.py", format!("from shop import clean\ndef test_cleans(): {calls}\n"));
    only_replace(&project, "binary_operator", "folder + '/' + name", "folder");
    assert_eq!(project.engines_agree(&[]).mutants.len(), 1);
    assert_eq!(fs::read_to_string(precious.join("thesis.txt")).unwrap(), "years of work");
}

fn writing_to(place: &str) -> Project {
    let tests = format!(
        "\
import os, pathlib
from shop import price

def test_logs():
    log = {place}
    log.parent.mkdir(parents=True, exist_ok=True)
    log.write_text('ran')
    assert price(2) == 10
"
    );
    let project = shop(PRICE, &tests);
    only_replace(&project, "integer", "5", "6");
    project
}

#[test]
fn tests_that_write_elsewhere_are_told_the_setting_that_allows_it() {
    let elsewhere = tempfile::tempdir().unwrap();
    let project = writing_to(&format!("pathlib.Path({:?})", elsewhere.path().join("test.log")));
    for engine in ENGINES {
        let error = project.fails(3, &["run", "--engine", engine]);
        assert!(error.contains(&format!("writable = [{:?}]", elsewhere.path())), "{error}");
    }
    let settings =
        format!("operators = ['only.scm']\n[[project]]\npath = '.'\nwritable = [{:?}]", elsewhere.path());
    assert_eq!(project.write("polymut.toml", settings).run(&[]).mutants[0].status, "Killed");
}

#[test]
fn tests_may_write_their_own_cache() {
    let project = writing_to("pathlib.Path(os.environ['XDG_CACHE_HOME'], 'shop', 'test.log')");
    let cache = project.home.path().join("user cache");
    fs::create_dir(&cache).unwrap();
    let output = project.command(&["run"]).env("XDG_CACHE_HOME", &cache).output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    assert!(cache.join("shop/test.log").exists());
}

#[test]
fn a_mutant_that_eats_memory_or_floods_its_output_is_stopped_alone() {
    let source = "\
import os

def reserve():
    return len(bytearray(1))

def announce():
    for _ in range(1):
        os.write(1, b'x' * 99999)

def spare():
    return 1
";
    let tests = "\
import shop
def test_reserves(): assert shop.reserve() > 0
def test_announces(): shop.announce()
def test_spares(): assert shop.spare() > 0
";
    let project = shop(source, tests);
    only_replace(&project, "integer", "1", "10_000_000_000");
    let command = "timeout = 2\ntest-command = '.venv/bin/python -m pytest -s'";
    project.write("polymut.toml", format!("operators = ['only.scm']\n[[project]]\npath = '.'\n{command}"));
    let run = project.engines_agree(&[]);
    assert_eq!(run.mutant("return len(bytearray(10_000_000_000))").status, "Killed");
    assert_eq!(run.mutant("for _ in range(10_000_000_000):").status, "Timeout");
    assert_eq!(run.mutant("return 10_000_000_000").status, "Survived");
}
