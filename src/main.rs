//! The `yieldc` command.

fn main() -> std::process::ExitCode {
    yieldc::run_command_line()
}
