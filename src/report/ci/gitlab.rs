//! `gitlab.json`: a GitLab Code Quality report.

use std::io::{self, Write};

use serde::Serializer;
use serde_json::json;

use super::{Alert, alerts};
use crate::report::Report;
use crate::report::output::Sink;

/// Keeps the file under GitLab's default limit for an artifact, 100 MB.
const MOST_ALERTS: usize = 50_000;

pub fn write(report: &Report, out: &mut Sink) -> io::Result<()> {
    let issue = |Alert { rule, id, path, location, message, is_known }| {
        json!({
            "description": message,
            "check_name": format!("polymut/{}", rule.id),
            "fingerprint": id,
            "severity": if is_known { "info" } else { "minor" },
            "location": { "path": path, "lines": { "begin": location.start.line } },
        })
    };
    serde_json::Serializer::new(&mut *out).collect_seq(alerts(report, MOST_ALERTS).into_iter().map(issue))?;
    writeln!(out)
}
