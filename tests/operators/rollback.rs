//! Which switches are taken out, for each kind of error that a compiler gives.

use anyhow::Result;
use polymut::source::SourceFile;
use polymut::verdict::MutantRef;
use polymut::weave::rollback::{self, Compiler, Diagnostic, Fault, Suspect};
use polymut::weave::{Loom, Place};

use crate::support::{file, loom, with_mutants};

const FEES: &str = "function fee(a, b) {\n  const sum = f(a + b);\n  return e * g;\n}\n";
const MUTANTS: [&str; 4] = ["a - b", "e / g", "c * d", "x + y"];
const TIPS: &str = "function tip(c, d) {\n  return c % d;\n}\n";

/// Rejects any text that holds the `banned` code, and puts the error at `blamed`.
struct Banning {
    banned: &'static str,
    blamed: Option<&'static str>,
    fault: fn() -> Fault,
}

impl Compiler for Banning {
    fn compile(&mut self, texts: &[String]) -> Result<Vec<Diagnostic>> {
        let error = |(file, text): (usize, &String)| {
            let span = |code: &str| text.find(code).map(|at| (file, at..at + code.len()));
            Diagnostic {
                place: self.blamed.and_then(span),
                message: "banned".into(),
                ..Diagnostic::default()
            }
        };
        Ok(texts.iter().enumerate().filter(|(_, text)| text.contains(self.banned)).map(error).collect())
    }

    fn fault(&mut self, _: &Loom, suspect: Suspect) -> Result<Fault> {
        assert_eq!(suspect.in_arm, self.blamed == Some(self.banned));
        Ok((self.fault)())
    }
}

fn project() -> Vec<SourceFile> {
    let files = [("fees.js", FEES), ("tips.js", TIPS), ("more.js", "f(x - y);\n")];
    let mutated = |(name, text)| {
        let mut file = with_mutants("arithmetic", file(name, text));
        file.mutants.retain(|mutant| MUTANTS.contains(&mutant.replacement.as_str()));
        file
    };
    files.into_iter().map(mutated).collect()
}

/// The places of the `MUTANTS`.
fn settled(
    banned: &'static str,
    blamed: Option<&'static str>,
    fault: fn() -> Fault,
) -> Result<String, String> {
    let files = project();
    let mut loom = loom(&files);
    rollback::settle(&mut loom, &mut Banning { banned, blamed, fault }).unwrap()?;
    let name = |(_, place): (_, &Place)| match place {
        Place::Hosted { .. } => "on".to_owned(),
        other => format!("{other:?}"),
    };
    Ok(Vec::from_iter(loom.places().map(name)).join(" "))
}

#[test]
fn an_error_in_an_arm_takes_out_that_mutant_as_its_fault_says() {
    let in_arm = |fault| settled("a - b", Some("a - b"), fault).unwrap();
    assert_eq!(in_arm(|| Fault::Mutant("no".into())), "Unbuildable(\"no\") on on on");
    assert_eq!(in_arm(|| Fault::Misplaced(Place::Inert)), "Inert on on on");
    assert_eq!(in_arm(|| Fault::Switch), "Spliced on on on");
    assert_eq!(in_arm(|| Fault::Unknown), "Spliced on on on");
    assert_eq!(in_arm(|| Fault::Region), "Spliced Spliced on on");
}

#[test]
fn an_error_at_a_switchs_original_is_laid_to_its_own_arms() {
    assert_eq!(settled("c * d", Some("return"), || Fault::Switch).unwrap(), "on on Spliced on");
}

#[test]
fn an_error_with_no_place_unweaves_the_one_file_that_causes_it() {
    assert_eq!(settled("a - b", None, || unreachable!()).unwrap(), "Spliced Spliced on on");
    assert_eq!(settled("c * d", None, || unreachable!()).unwrap(), "on on Spliced on");
    assert_eq!(settled("x + y", None, || unreachable!()).unwrap(), "on on on Spliced");
}

#[test]
fn a_project_that_does_not_build_is_no_mutants_fault() {
    assert_eq!(settled("function tip", None, || unreachable!()), Err("banned".into()));
}

#[test]
fn a_rejected_probe_costs_no_mutant_its_switch() {
    struct NoProbes(String);
    impl Compiler for NoProbes {
        fn compile(&mut self, texts: &[String]) -> Result<Vec<Diagnostic>> {
            let place = texts[0].find(&self.0).map(|at| (0, at..at + self.0.len()));
            Ok(Vec::from_iter(place.map(|place| Diagnostic { place: Some(place), ..Diagnostic::default() })))
        }

        fn fault(&mut self, _: &Loom, _: Suspect) -> Result<Fault> {
            unreachable!()
        }
    }
    let files = project();
    let mut loom = loom(&files);
    let woven = loom.weave(0);
    let probe = woven.text[woven.sites[0].probes[0].clone()].to_owned();
    rollback::settle(&mut loom, &mut NoProbes(probe)).unwrap().unwrap();
    assert_eq!(Vec::from_iter(loom.weave(0).sites.iter().map(|site| site.probes.len())), [0, 1]);
    assert_eq!(loom.hosted().len(), 4);
}

#[test]
fn widening_ends_at_the_outermost_host() {
    let files = project();
    let (mut loom, mutant) = (loom(&files), MutantRef { file: 0, index: 0 });
    let narrow = loom.host(mutant).unwrap().1;
    assert!(rollback::widen(&mut loom, mutant) && !rollback::widen(&mut loom, mutant));
    assert!(loom.host(mutant).unwrap().1.len() > narrow.len());
}

/// Gives these errors in the first file once, each at some code and naming some more. Returns who is suspected.
fn suspected(errors: &[(&'static str, Option<&'static str>)]) -> Vec<usize> {
    struct Once(Vec<(&'static str, Option<&'static str>)>, Vec<usize>);
    impl Compiler for Once {
        fn compile(&mut self, texts: &[String]) -> Result<Vec<Diagnostic>> {
            let place = |code: &str| texts[0].find(code).map(|at| (0, at..at + code.len()));
            let error = |(at, named): (&str, Option<&str>)| Diagnostic {
                place: place(at),
                related: Vec::from_iter(named.and_then(place)),
                ..Diagnostic::default()
            };
            Ok(self.0.drain(..).map(error).collect())
        }

        fn fault(&mut self, _: &Loom, suspect: Suspect) -> Result<Fault> {
            self.1.push(suspect.mutant.index);
            Ok(Fault::Switch)
        }
    }
    let mut files = project();
    files[0] = with_mutants(
        "boundary",
        file("a.js", "function one() {\n  f(a < b);\n  g(c < d);\n}\nfunction two() {\n  h(e < i);\n}\n"),
    );
    let mut compiler = Once(errors.into(), Vec::new());
    rollback::settle(&mut loom(&files), &mut compiler).unwrap().unwrap();
    compiler.1
}

#[test]
fn an_error_outside_any_arm_is_laid_to_its_likeliest_causes() {
    assert_eq!(suspected(&[("g(", None)]), [0, 1], "all of its function");
    assert_eq!(suspected(&[("h(", None)]), [2]);
    assert_eq!(suspected(&[("c < d", None)]), [1], "the switch at which it stands");
    assert_eq!(suspected(&[("__pm(1)", None)]), [1]);
    assert_eq!(suspected(&[("g(", Some("a <= b"))]), [0], "an arm that it names");
    assert_eq!(
        suspected(&[("a <= b", None), ("g(", None), ("h(", None)]),
        [0, 2],
        "none beside an arm at fault"
    );
}
