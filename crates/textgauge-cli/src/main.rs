//! The `textgauge` program.

fn main() -> std::process::ExitCode {
    textgauge_cli::run_as_process(std::env::args_os()).into()
}
