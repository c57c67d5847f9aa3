fn main() -> std::process::ExitCode {
    secateur::Registry::built_in().main()
}
