//! What holds in every language, shown on small pytest projects.

mod edits;
mod harmless;
mod input;
mod interruption;
mod masking;
mod matrix;
mod reuse;
mod scale;
mod steadiness;
mod usage;

use crate::support::Project;

const ENGINES: [&str; 2] = ["fast", "plain"];

const PRICE: &str = "\
def price(count):
    if count > 10:
        return count * 4
    return count * 5
";

const PRICE_TESTS: &str = "\
from shop import price

def test_few():
    assert price(2) == 10

def test_many():
    assert price(20) > 0
";

/// A project whose source is `shop.py`.
fn shop(source: &str, tests: &str) -> Project {
    let project = crate::python::project();
    project.write("shop.py", source).write("test_shop.py", tests);
    project
}

/// Chooses one operator of the project's own, so that a test has exactly the mutants that it names.
fn only_replace(project: &Project, node: &str, from: &str, to: &str) {
    let operator = format!("(({node}) @mutate (#eq? @mutate {from:?}) (#replace! {to:?}))");
    project.write("only.scm", operator).write("polymut.toml", "operators = ['only.scm']\n");
}
