//! Regression testing and bug tracking for turn-based games: the `quiver` command.
//!
//! As a library it offers one thing: [`corpus_tests`], which runs a Rust game's corpus under
//! `cargo test`.

mod accepting;
mod additions;
mod audits;
mod builtin;
mod ci;
mod commands;
mod context;
mod corpus_tests;
mod ledger;
mod output;
mod pages;
mod phases;
mod replaying;
mod results;
mod searching;
mod status;
mod terminal;

use std::process::ExitCode;

pub use corpus_tests::corpus_tests;

/// The whole of the `quiver` binary. Internal, with no promise of stability.
#[doc(hidden)]
pub fn main() -> ExitCode {
    builtin::serve_if_asked().unwrap_or_else(|| {
        let exit = commands::main();
        let Some(error) = terminal::unwritten_output() else { return exit.into() };
        let problem =
            format!("cannot write the output: {error}. Free some space, or send it elsewhere");
        terminal::Screen::stderr().block("error: ", &problem);
        output::Exit::Unable.into()
    })
}
