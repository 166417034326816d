//! The worker skips the reports of passing tests, and must keep every way in which pytest fails one.

const SOURCE: &str = "\
import logging, warnings

def expected():
    return 1 + 1

def warns():
    if 2 + 2 != 4:
        warnings.warn('odd')

def logs():
    logging.warning('%d', 3 + 3 or 'text')

def torn_down():
    return 4 + 4

def by_unittest():
    return 5 + 5

def skips():
    return 6 + 6

def prints():
    print(7 + 7)

def marks():
    return 8 + 8

def writes(folder):
    (folder / 'total').write_text(str(9 + 9))
";

const TESTS: &str = "\
import io, sys, unittest, pytest
from shop import *

@pytest.mark.xfail(strict=True)
def test_expected():
    assert expected() == 0

def test_warns():
    warns()

def test_logs():
    logs()

@pytest.fixture
def checked():
    yield
    assert torn_down()

def test_torn_down(checked):
    pass

class Case(unittest.TestCase):
    def test_by_unittest(self):
        self.assertTrue(by_unittest())

def test_skips():
    if not skips():
        pytest.skip()

@pytest.fixture
def replaced():
    sys.stdout = io.StringIO()
    sys.stdout.close()

def test_prints(replaced):
    prints()

def test_marks(request):
    if not marks():
        request.applymarker(pytest.mark.xfail(strict=True))

def test_writes(tmp_path):
    writes(tmp_path)
    assert (tmp_path / 'total').read_text() == '18'
";

#[test]
fn every_kind_of_outcome_is_pytests_own() {
    let project = super::project();
    project.write("shop.py", SOURCE).write("test_shop.py", TESTS);
    project.write("pytest.ini", "[pytest]\nfilterwarnings = error\n");
    project.write("minus.scm", "((binary_operator operator: _ @mutate) (#swap! \"+\" \"-\"))");
    let run = project.run(&["--operators", "minus.scm"]);
    let survivors = run.mutants.iter().filter(|mutant| mutant.status == "Survived");
    assert_eq!(
        Vec::from_iter(survivors.map(|mutant| mutant.mutated.trim())),
        ["return 6 - 6", "print(7 - 7)"]
    );
    assert_eq!((run.mutants.len(), run.judged_by("warm")), (9, 9), "{}", run.stderr);
}
