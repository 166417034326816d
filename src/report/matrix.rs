//! The kill matrix: what each test detects, and a small set of tests that detects as much as all.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};
use std::io::{self, Write};

use console::style;
use serde::Serialize;

use super::model::Model;
use crate::verdict::TestId;
use crate::words::{counted, head};

const MOST_ROWS: usize = 15;
const MOST_CHARACTERS: usize = 120;

#[derive(Serialize)]
pub struct Matrix<'a> {
    /// The test that kills most first.
    pub tests: Vec<Row<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Row<'a> {
    pub name: &'a str,
    pub file: &'a str,
    pub kills: Vec<&'a str>,
    pub unique_kills: Vec<&'a str>,
    /// It is in the small set.
    pub needed: bool,
}

impl<'a> Matrix<'a> {
    pub fn of(model: &'a Model) -> Self {
        let mut tests: Vec<(TestId, Row)> = (model.tests())
            .map(|(file, test)| {
                (
                    test.id,
                    Row {
                        name: &test.name,
                        file,
                        kills: Vec::new(),
                        unique_kills: Vec::new(),
                        needed: false,
                    },
                )
            })
            .collect();
        let places: HashMap<TestId, usize> = tests.iter().map(|(id, _)| *id).zip(0..).collect();
        for mutant in model.mutants() {
            for &place in mutant.killed_by.iter().filter_map(|killer| places.get(killer)) {
                let row = &mut tests[place].1;
                row.kills.push(&mutant.id);
                row.unique_kills.extend((mutant.killed_by.len() == 1).then_some(mutant.id.as_str()));
            }
        }
        let mut tests: Vec<Row> = tests.into_iter().map(|(_, row)| row).collect();
        tests.sort_by_key(|row| Reverse((row.kills.len(), row.unique_kills.len())));
        choose_small_set(&mut tests);
        Self { tests }
    }

    pub fn summary(&self) -> [String; 3] {
        let count = |is_counted: fn(&Row) -> bool| self.tests.iter().filter(|row| is_counted(row)).count();
        let all = counted(self.tests.len(), "test");
        [
            format!("{} of {all} detect as much as all of them", count(|row| row.needed)),
            format!("{} detect a mutant that no other does", count(|row| !row.unique_kills.is_empty())),
            format!("{} detect nothing", count(|row| row.kills.is_empty())),
        ]
    }

    pub fn write(&self, show_all: bool, out: &mut impl Write) -> io::Result<()> {
        let most = if show_all { usize::MAX } else { MOST_ROWS };
        let (killers, idle) = self.tests.split_at(self.tests.partition_point(|row| !row.kills.is_empty()));
        writeln!(out, "{}", style("Detects  Alone  Needed  Test").bold())?;
        // The rows that matter most are kept where not all fit.
        let mut shown: Vec<&Row> = killers.iter().collect();
        if shown.len() > most {
            shown[1..].sort_by_key(|row| !row.needed);
        }
        for row in shown.into_iter().take(most).chain(idle.iter().take(most)) {
            let (kills, unique, needed) =
                (row.kills.len(), row.unique_kills.len(), if row.needed { "yes" } else { "" });
            writeln!(out, "{kills:>7}  {unique:>5}  {needed:<6}  {}", head(row.name, MOST_CHARACTERS))?;
        }
        match killers.len().saturating_sub(most) + idle.len().saturating_sub(most) {
            0 => writeln!(out)?,
            hidden => {
                writeln!(out, "Not shown: {}. Add --all to print everything.\n", counted(hidden, "test"))?
            }
        }
        if let Some(best) = killers.first() {
            writeln!(out, "Worth most: {}", head(best.name, MOST_CHARACTERS))?;
        }
        writeln!(out, "{}.", self.summary().join("; "))
    }
}

/// Those that alone detect something, and then each time the one that adds most.
fn choose_small_set(tests: &mut [Row]) {
    let mut detected = HashSet::<&str>::new();
    let gain_of = |row: &Row| if row.unique_kills.is_empty() { row.kills.len() } else { usize::MAX };
    let mut queue: BinaryHeap<_> = tests.iter().map(gain_of).zip((0..).map(Reverse)).collect();
    while let Some((promised, Reverse(place))) = queue.pop() {
        let row: &mut Row = &mut tests[place];
        let gain = row.kills.iter().filter(|id| !detected.contains(*id)).count();
        if gain > 0 && (gain == promised || promised == usize::MAX) {
            row.needed = true;
            detected.extend(&row.kills);
        } else if gain > 0 {
            queue.push((gain, Reverse(place)));
        }
    }
}
