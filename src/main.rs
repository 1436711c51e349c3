fn main() -> std::process::ExitCode {
    oterminus::run()
}
