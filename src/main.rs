fn main() -> std::process::ExitCode {
    secateur::command_line()
}
