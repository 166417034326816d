//! Tests that can fail for another reason than the mutant.

use std::net::TcpListener;

use super::{PRICE, PRICE_TESTS, only_replace, shop};

#[test]
fn a_flaky_test_is_named_and_never_kills() {
    let project = shop(PRICE, "");
    let runs = tempfile::tempdir().unwrap();
    let flaky = format!(
        "
import os, tempfile

def test_flaky():
    price(2), price(20)
    tempfile.mkstemp(dir={0:?})
    assert len(os.listdir({0:?})) % 4 != 0
",
        runs.path()
    );
    let steady = project.write("test_shop.py", PRICE_TESTS).run(&[]);
    project.write("test_shop.py", format!("{PRICE_TESTS}{flaky}"));
    project.write("polymut.toml", format!("[[project]]\npath = '.'\nwritable = [{:?}]", runs.path()));
    let run = project.run(&["--jobs", "1"]);
    assert!(run.stdout.contains("flaky") && run.stdout.contains("test_flaky"), "{}", run.stdout);
    for (mutant, steady) in run.mutants.iter().zip(&steady.mutants) {
        assert_eq!(mutant.finding(), steady.finding(), "{}", mutant.mutated);
    }
}

#[test]
fn a_test_that_is_named_flaky_loses_its_kills_in_the_cache_too() {
    let runs = tempfile::tempdir().unwrap();
    let tests = format!(
        "
import os, tempfile
from shop import price

def test_moody():
    few, many = price(2), price(20)
    if not os.listdir({0:?}):
        assert few == 10
    else:
        tempfile.mkstemp(dir={0:?})
        assert len(os.listdir({0:?})) % 3 != 0

def test_steady():
    assert price(2) < price(20)
",
        runs.path()
    );
    let project = shop(PRICE, &tests);
    project.write("polymut.toml", format!("[[project]]\npath = '.'\nwritable = [{:?}]", runs.path()));
    let status =
        |lines| project.run(&["--jobs", "1", "--mutate", lines]).mutant("return count / 5").status.clone();
    assert_eq!(status("shop.py:4"), "Killed");
    std::fs::write(runs.path().join("from now on"), "").unwrap();
    assert_eq!(status("shop.py"), "Survived");
}

#[test]
fn workers_that_fight_over_a_port_give_no_false_kill() {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let serving = format!(
        "
import socket, time

def test_serves():
    with socket.create_server(('127.0.0.1', {port})):
        price(2), price(20)
        time.sleep(0.03)
"
    );
    let project = shop(PRICE, PRICE_TESTS);
    let alone = project.run(&[]);
    let run = project.write("test_shop.py", format!("{PRICE_TESTS}{serving}")).run(&["--jobs", "3"]);
    for (mutant, alone) in run.mutants.iter().zip(&alone.mutants) {
        assert_eq!(mutant.finding(), alone.finding(), "{}", mutant.mutated);
    }
}

#[test]
fn a_file_whose_switches_a_test_notices_takes_a_lower_rung() {
    let tests = "\
import pathlib, shop, tidy

def test_lines_are_short():
    assert pathlib.Path(tidy.__file__).stat().st_size < 40

def test_values():
    assert (shop.price(2), tidy.fee()) == (10, 5)
";
    let project = shop(PRICE, tests);
    only_replace(project.write("tidy.py", "def fee():\n    return 5\n"), "integer", "5", "6");
    let run = project.run(&[]);
    assert!(run.stdout.contains("switches in tidy.py,"), "{}", run.stdout);
    assert_eq!(run.mutant("return count * 6").judged_by, "warm");
    assert_eq!(run.mutant("return 6").status, "Killed");
}

#[test]
fn two_mutants_that_mask_each_other_are_both_caught() {
    // `fill` spoils the cache, and only a later test that never runs `fill` reads it, unless `read` stops doing so.
    let source = "\
CACHE = {}

def store(key, value):
    CACHE[key] = value

def fill():
    store('rate', 5)

def read(trusts):
    return CACHE['rate'] if trusts == 5 else 2 + 3
";
    let tests = "\
import shop
def test_fills(): shop.fill()
def test_reads(): assert shop.read(5) == 5
";
    let spare: String = (0..8).map(|number| format!("\ndef spare_{number}():\n    return 5\n")).collect();
    let calls: String = (0..8).map(|number| format!("    shop.spare_{number}()\n")).collect();
    let project = shop(&format!("{source}{spare}"), &format!("{tests}def test_spares():\n{calls}"));
    only_replace(&project, "integer", "5", "6");
    let run = project.run(&[]);
    assert_eq!(run.mutant("store('rate', 6)").status, "Killed");
    assert_eq!(run.mutants.iter().filter(|mutant| mutant.status == "Survived").count(), 9);
}

#[test]
fn a_busy_machine_gives_no_false_timeout() {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    // The mutant makes the test work for half of the time limit, and the load makes that take over twice as long.
    let source = "import time\n\ndef work():\n    end = time.process_time() + 0\n    while time.process_time() < end:\n        sum(range(9999))\n";
    let project = shop(source, "import shop\ndef test_works(): shop.work()\n");
    only_replace(&project, "integer", "0", "0.6");
    project.write("polymut.toml", "operators = ['only.scm']\n[[project]]\npath = '.'\ntimeout = 1.5");
    let is_done = AtomicBool::new(false);
    let output = std::thread::scope(|scope| {
        for _ in 0..3 * std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !is_done.load(Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let output = project.polymut(&["run", "--break-at", "1"]);
        is_done.store(true, Relaxed);
        output
    });
    assert_eq!(output.status.code(), Some(1), "{}", crate::support::text(&output.stdout));
}

#[test]
fn work_that_becomes_quadratic_and_still_ends_is_no_timeout() {
    let source = "\
def add(items, item):
    items.append(item)
    if len(items) > 9999:
        for _ in items:
            pass
";
    let tests =
        "import shop\ndef test_adds():\n    items = []\n    for n in range(2000): shop.add(items, n)\n";
    let project = shop(source, tests);
    only_replace(&project, "integer", "9999", "0");
    assert_eq!(project.run(&[]).mutants[0].status, "Survived");
}
