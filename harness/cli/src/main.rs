fn main() -> std::process::ExitCode {
    quiver_harness::main()
}
