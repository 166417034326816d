//! `mutation.sarif`: SARIF 2.1.0, as GitHub's code scanning takes it.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Alert, NO_COVERAGE, Rule, SURVIVED, alerts};
use crate::report::Report;
use crate::report::model::Location;
use crate::report::output::Sink;

/// Code scanning keeps no more of a run, and refuses one with over 25,000.
const MOST_ALERTS: usize = 5000;
const ENCODED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn write(report: &Report, out: &mut Sink) -> io::Result<()> {
    let (model, alerts) = (&report.model, alerts(report, MOST_ALERTS));
    let undetected = model.tally().undetected();
    let cut = (undetected > alerts.len())
        .then(|| format!("the first {} of {undetected} undetected mutants are listed", alerts.len()));
    let notes = model.failures.iter().map(ToString::to_string).chain(cut);
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": model.framework.name,
                "version": model.framework.version,
                "rules": [rule(&SURVIVED), rule(&NO_COVERAGE)],
            } },
            "invocations": [{
                "executionSuccessful": model.failures.is_empty(),
                "toolExecutionNotifications": notes.map(|note| json!({ "message": message(&note) })).collect::<Value>(),
            }],
            "columnKind": "utf16CodeUnits",
            "results": alerts.into_iter().map(result).collect::<Value>(),
        }],
    });
    serde_json::to_writer(&mut *out, &log)?;
    writeln!(out)
}

fn rule(Rule { id, title, help }: &Rule) -> Value {
    json!({
        "id": id,
        "shortDescription": message(title),
        "fullDescription": message(help),
        "help": message(help),
    })
}

fn result(alert: Alert) -> Value {
    let Location { start, end } = alert.location;
    json!({
        "ruleId": alert.rule.id,
        "level": if alert.is_known { "note" } else { "warning" },
        "message": message(&alert.message),
        "locations": [{ "physicalLocation": {
            "artifactLocation": { "uri": utf8_percent_encode(&alert.path, ENCODED_IN_PATHS).to_string() },
            "region": {
                "startLine": start.line,
                "startColumn": start.column,
                "endLine": end.line,
                "endColumn": end.column,
            },
        } }],
        "partialFingerprints": { "mutantId/v1": alert.id },
    })
}

/// Unescaped, `{0}` would be a placeholder and `a[0](1)` a link.
fn message(text: &str) -> Value {
    let text = text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}
