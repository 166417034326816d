use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(polymut::cli::main() as u8)
}
