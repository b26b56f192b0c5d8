use std::process::ExitCode;

#[cfg(not(windows))]
fn main() -> ExitCode {
    quiver_harness::main()
}

/// Windows gives the first thread an eighth of the stack that Linux does.
#[cfg(windows)]
fn main() -> ExitCode {
    let thread = std::thread::Builder::new().stack_size(8 << 20).spawn(quiver_harness::main);
    thread.expect("a thread can be started").join().unwrap_or(ExitCode::from(101))
}
