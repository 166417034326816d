//! Reads libtest's report.

use crate::adapters::programs::Transcript;

pub fn read(transcript: &mut Transcript, line: &str) {
    transcript.has_summary |= line.starts_with("test result: ");
    transcript.is_listing_failures =
        line.trim_end() == "failures:" || transcript.is_listing_failures && line.starts_with(' ');
    if let Some((name, result)) = line.strip_prefix("test ").and_then(|line| line.split_once(" ... ")) {
        let name = name.trim_end_matches(" - should panic");
        transcript.started.extend((!result.starts_with("ignored")).then(|| name.into()));
        transcript.failed.extend((result.trim_end() == "FAILED").then(|| name.into()));
    } else if let Some(name) = line.strip_prefix("    ").filter(|_| transcript.is_listing_failures) {
        // What a child process prints can part a test's name from its result, but not from this list.
        transcript.failed.push(name.trim_end().into());
    }
}

#[cfg(test)]
mod tests {
    use super::{Transcript, read};

    #[test]
    fn a_childs_output_neither_hides_a_failure_nor_makes_one() {
        let report = "test a ... child\nFAILED\nok\ntest b ... child\nFAILED\ntest c ... ignored\n\n\
            failures:\n\n---- b stdout ----\n    a\n\nfailures:\n    b\n\ntest result: FAILED. 1 passed\n";
        for piece in 1..20 {
            let mut transcript = Transcript::default();
            report.as_bytes().chunks(piece).for_each(|bytes| transcript.add(bytes, Some(read)));
            assert_eq!(transcript.started, ["a", "b"]);
            assert_eq!(transcript.failed, ["b"]);
            assert!(transcript.has_summary);
        }
    }
}
