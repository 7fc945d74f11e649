//! The `specmine` binary.

fn main() -> std::process::ExitCode {
    specmine::run()
}
