//! Reads a source file, or says why it is skipped.

use std::fs;

use encoding_rs::UTF_8;

use super::discover::Candidate;
use crate::adapters::Adapter;
use crate::source::SourceFile;

/// A larger file is generated, or data.
const LARGEST_FILE_MIB: u64 = 4;

pub fn source(
    Candidate { name, path, language }: &Candidate,
    adapter: &dyn Adapter,
) -> Result<SourceFile, String> {
    if fs::metadata(path).map_err(|error| error.to_string())?.len() > LARGEST_FILE_MIB << 20 {
        return Err(format!("it is larger than {LARGEST_FILE_MIB} MiB"));
    }
    let bytes = fs::read(path).map_err(|error| error.to_string())?;
    let after_bom = bytes.strip_prefix("\u{feff}".as_bytes());
    let encoding = adapter.encoding(&bytes).filter(|_| after_bom.is_none()).unwrap_or(UTF_8);
    let text = encoding.decode_without_bom_handling(after_bom.unwrap_or(&bytes)).0;
    let file = SourceFile {
        path: path.clone(),
        encoding,
        has_bom: after_bom.is_some(),
        ..SourceFile::from_text(name, language, &text)
    };
    // Otherwise a mutant would change more than its own span.
    if file.encode(&file.text) != bytes {
        return Err(format!(
            "it is not valid {}; save it as UTF-8, or declare its encoding",
            encoding.name()
        ));
    }
    Ok(file)
}
