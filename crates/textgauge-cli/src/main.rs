//! The `textgauge` program.

fn main() -> std::process::ExitCode {
    textgauge_cli::run(std::env::args_os()).into()
}
