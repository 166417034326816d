//! The text of a new polymut.toml.

use anyhow::Result;
use toml::{Table, Value};

/// The keys in the order that they are written, each with its comment and with what stands there if it is not set.
const KEYS: [(&str, &str, &str); 11] = [
    ("mutate", "Files, folders or globs; `!` excludes.", r#"mutate = ["src/**", "!src/generated/**"]"#),
    (
        "operators",
        "Presets and operators; `polymut operators` lists them.",
        r#"operators = ["default", "-number"]"#,
    ),
    ("ignore-static", "Leave out the mutants that run only as a module loads.", ""),
    ("test-command", "The command that judges each mutant.", ""),
    ("jobs", "Workers. Without this, one for each core.", ""),
    ("reporters", "The reports to make.", ""),
    ("report-paths", "Reports that do not go to reports/mutation.", ""),
    ("text", "The terminal's report.", ""),
    ("thresholds", "A score under `break` fails the run.", "[thresholds]\n# break = 60"),
    ("exclude", "Mutants to leave out, by regular expressions; `!` turns one around.", ""),
    ("project", "Where detection needs help.", ""),
];

/// `remarks` open it, as comments.
pub fn write(mut settings: Table, remarks: &[String]) -> Result<String> {
    let mut text =
        "# The settings of polymut, which options override. `polymut schema` describes every key.\n"
            .to_owned();
    text.extend(
        remarks
            .iter()
            .flat_map(|remark| remark.lines())
            .map(|line| format!("# {}\n", line.replace(char::is_control, " "))),
    );
    for (key, comment, example) in KEYS {
        let entry = match settings.remove(key) {
            Some(value) => toml::to_string(&Table::from_iter([(key.to_owned(), plain(value))]))?,
            None if example.is_empty() => continue,
            None => format!("# {example}\n"),
        };
        text += &format!("\n# {comment}\n{entry}");
    }
    Ok(text)
}

/// A table's whole numbers without their `.0`.
fn plain(value: Value) -> Value {
    match value {
        Value::Float(number) if number.fract() == 0.0 => Value::Integer(number as i64),
        Value::Table(table) => {
            Value::Table(table.into_iter().map(|(key, value)| (key, plain(value))).collect())
        }
        other => other,
    }
}
