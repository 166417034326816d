//! Puts a project's files and verdicts into the model.

use std::collections::HashMap;
use std::sync::Arc;

use super::model::{File, Gap, Model, Mutant, Test};
use crate::lines::Lines;
use crate::source::{self, SourceFile};
use crate::verdict::{Judgement, Status, TestId, Verdict};

impl Model {
    /// A mutant that has no verdict is pending, or ignored if it says so. A file with no mutant is left out.
    pub fn add(&mut self, project: &str, files: Vec<SourceFile>, judgement: Judgement) {
        let mut ids = TestIds { first: self.tests().count() as TestId, moved: HashMap::new() };
        for (id, test) in (ids.first..).zip(judgement.tests) {
            let file = self.test_files.entry(test.file.to_string_lossy().into_owned()).or_default();
            file.tests.push(Test { id, name: test.name });
        }

        let project = if project.is_empty() { "." } else { project };
        let mut verdicts = judgement.verdicts.into_iter();
        for file in files {
            let mut verdicts = verdicts.next().unwrap_or_default().into_iter();
            if file.mutants.is_empty() {
                continue;
            }
            let lines = Lines::new(&file.text);
            let judged = |mutant| reported(mutant, verdicts.next().unwrap_or_default(), &lines, &mut ids);
            let mutants = file.mutants.into_iter().map(judged).collect();
            let language = file.language.name.into();
            self.files
                .insert(file.name, File { language, project: project.into(), source: file.text, mutants });
        }
    }
}

fn reported(mutant: source::Mutant, verdict: Verdict, lines: &Lines, ids: &mut TestIds) -> Mutant {
    let status = if mutant.ignored.is_some() { Status::Ignored } else { verdict.status };
    let unreached = (status == Status::NoCoverage).then(|| "no test runs it".to_owned());
    Mutant {
        id: mutant.id,
        mutator_name: mutant.operator,
        location: lines.location(&mutant.span),
        replacement: mutant.replacement,
        function: mutant.function,
        status,
        status_reason: mutant.ignored.or(verdict.reason).or(unreached),
        judged_by: verdict.judged_by,
        reused: verdict.reused,
        gap: match status {
            Status::NoCoverage => Some(Gap::Unreached),
            Status::Survived => Some(verdict.gap.unwrap_or(Gap::Unknown)),
            _ => None,
        },
        known: false,
        killed_by: moved(&verdict.killed_by, ids.first),
        covered_by: ids.shared(verdict.covered_by),
    }
}

/// Each project counts its tests from 0. In the report they follow those of the projects before it.
struct TestIds {
    first: TestId,
    /// By the address of the project's own list.
    moved: HashMap<*const [TestId], Arc<[TestId]>>,
}

impl TestIds {
    /// Mutants that shared a list still do.
    fn shared(&mut self, list: Arc<[TestId]>) -> Arc<[TestId]> {
        if self.first == 0 {
            return list;
        }
        self.moved.entry(Arc::as_ptr(&list)).or_insert_with(|| moved(&list, self.first)).clone()
    }
}

fn moved(list: &[TestId], first: TestId) -> Arc<[TestId]> {
    list.iter().map(|id| first + id).collect()
}
