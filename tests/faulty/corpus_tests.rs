//! The whole test file of a Rust game, here one whose rules let a player decline a capture.

fn main() -> std::process::ExitCode {
    quiver_harness::corpus_tests::<quiver_boards::CasualDraughts>("game")
}
