//! `polymut hook`: Claude Code's Stop hook. It sends the agent back to write the tests that its change lacks.
//!
//! Whatever goes wrong after the event is read, the exit status is 0: with 2, Claude Code would block
//! every stop, for ever.

mod round;

use std::io::{self, IsTerminal, Read};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::config::Settings;
use crate::engine::Timings;
use crate::problem::{Exit, Problem};
use crate::process::interrupt;
use crate::report::{Report, agent, output};
use crate::run;
use crate::select::git::Repository;
use crate::select::{Changes, concessions};
use crate::verdict::Status;
use crate::words::{bullets, counted, head, printable_lines};
use round::Round;

/// Of a message for the user, and of a failing test's output.
const MOST_BYTES: usize = 4000;
const MOST_CHARACTERS: usize = 300;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    /// The agent is stopping again, after a hook sent it back.
    stop_hook_active: bool,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    #[serde(skip_serializing_if = "Option::is_none")]
    decision: Option<&'static str>,
    /// For the agent.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    /// For the user.
    #[serde(skip_serializing_if = "Option::is_none")]
    system_message: Option<String>,
}

/// What one round found.
struct Outcome {
    round: Round,
    /// What is wrong in a sentence, and the work that it takes.
    objection: Option<(String, String)>,
    /// What the user should know either way.
    remarks: Vec<String>,
}

pub fn hook(settings: Result<Settings>, budget: Duration) -> Result<()> {
    let event = read_event()?;
    thread::spawn(move || {
        thread::sleep(budget);
        interrupt::raise();
    });
    let answer = settings.and_then(|settings| answer(&event, settings)).unwrap_or_else(|error| {
        let why =
            if interrupt::happened() { "its time ran out; raise --budget".into() } else { excerpt(&error) };
        Answer {
            system_message: Some(format!("polymut did not judge this change: {why}")),
            ..Answer::default()
        }
    });
    output::to_stdout(|out| {
        serde_json::to_writer(&mut *out, &answer)?;
        io::Write::write_all(out, b"\n")
    })
}

fn read_event() -> Result<Event> {
    let mut text = String::new();
    if !io::stdin().is_terminal() {
        io::stdin().read_to_string(&mut text)?;
    }
    if text.trim().is_empty() {
        return Ok(Event::default());
    }
    let problem = Problem::usage("standard input is not a Stop event", "pass the event's JSON, or nothing");
    Ok(serde_json::from_str(&text).map_err(|error| problem.cause(error.to_string()))?)
}

fn answer(event: &Event, mut settings: Settings) -> Result<Answer> {
    // A ratchet is a gate of its own. With no gate at all, the aim is a good score.
    if settings.thresholds.ratchet.is_none() {
        settings.thresholds.break_at = Some(settings.thresholds.goal());
    }
    let repository = Repository::open(&settings.dir)?;
    let base = match &settings.since {
        Some(reference) => repository.merge_base(reference)?,
        None => repository.default_base()?,
    };
    let changes = Changes::since(&repository, &base, &settings)?;
    let last = Round::last(&settings, &base);
    let Outcome { round, objection, mut remarks } = judge(&settings, &changes, &base, last.as_ref())?;

    let may_block = !event.stop_hook_active || last.is_some_and(|last| round.is_progress_on(&last));
    let mut answer = Answer::default();
    Round::forget(&settings);
    match objection {
        Some((_, work)) if may_block => {
            round.remember(&settings)?;
            (answer.decision, answer.reason) = (Some("block"), Some(work));
        }
        Some((sentence, _)) => remarks.insert(0, format!("the last round made no progress, and {sentence}")),
        None => {}
    }
    let listed = bullets(remarks.iter().map(|remark| head(remark, MOST_CHARACTERS).into_owned()), MOST_BYTES);
    answer.system_message = (!remarks.is_empty()).then(|| format!("polymut:\n{}", listed.trim_end()));
    Ok(answer)
}

fn judge(settings: &Settings, changes: &Changes, base: &str, last: Option<&Round>) -> Result<Outcome> {
    let judged = match changes.touched().is_empty() {
        false => run::judged(settings, Some(changes), &Timings::start("finding mutants")),
        true => Ok(Report::new(settings)),
    };
    let mut remarks = concessions::of(changes, &settings.dir);
    let mut report = match judged {
        Err(error) if Problem::exit_of(&error) == Exit::RedBaseline => {
            let work =
                format!("The tests must pass before their strength can be judged.\n\n{}", excerpt(&error));
            let objection = Some(("the tests fail".into(), work));
            return Ok(Outcome { round: Round::red(base, last), objection, remarks });
        }
        judged => judged?,
    };
    remarks.extend(last.iter().flat_map(|last| last.vanished(&report.model)));
    report.model.concessions.clone_from(&remarks);

    let model = &report.model;
    remarks.extend(model.failures.iter().map(ToString::to_string));
    let pending = model.tally().count(Status::Pending);
    if interrupt::happened() && pending > 0 {
        remarks
            .push(format!("its time ran out with {} not judged; raise --budget", counted(pending, "mutant")));
    }
    let red = model.failures.iter().find(|failure| failure.is_red).map(ToString::to_string);
    let objection = red
        .or(report.broken_gates().into_iter().next())
        .map(|sentence| (sentence, agent::work_list(&report)));
    Ok(Outcome { round: Round::new(base, model), objection, remarks })
}

/// The start of an error's text and its end, where a runner sums up.
fn excerpt(error: &anyhow::Error) -> String {
    let text = printable_lines(&format!("{error:#}"));
    if text.len() <= MOST_BYTES {
        return text;
    }
    let [first, last] =
        [MOST_BYTES / 2, text.len() - MOST_BYTES / 2].map(|cut| text.floor_char_boundary(cut));
    format!("{}\n…\n{}", &text[..first], &text[last..])
}
