//! The `chomp` command.

fn main() -> std::process::ExitCode {
    chomp_census::run_command_line()
}
