//! The `advc` command.

fn main() -> std::process::ExitCode {
    advc::main()
}
