//! Regression testing and bug tracking for turn-based games: the `quiver` command.
//!
//! As a library it offers one thing: [`corpus_tests`], which runs a Rust game's corpus under
//! `cargo test`. For that alone, turn off the default feature, `command`.

// The modules that both share hold much that only commands use.
#![cfg_attr(not(feature = "command"), allow(dead_code, unused_imports))]

#[cfg(feature = "command")]
mod accepting;
#[cfg(feature = "command")]
mod additions;
#[cfg(feature = "command")]
mod audits;
mod builtin;
#[cfg(feature = "command")]
mod ci;
#[cfg(feature = "command")]
mod commands;
mod context;
mod corpus_tests;
mod destination;
#[cfg(feature = "command")]
mod ledger;
mod output;
#[cfg(feature = "command")]
mod pages;
#[cfg(feature = "command")]
mod phases;
mod remedies;
mod replaying;
mod results;
#[cfg(feature = "command")]
mod rewriting;
#[cfg(feature = "command")]
mod searching;
#[cfg(feature = "command")]
mod status;
mod terminal;
mod unchecked;

pub use corpus_tests::corpus_tests;

/// The whole of the `quiver` binary. Internal, with no promise of stability.
#[cfg(feature = "command")]
#[doc(hidden)]
pub fn main() -> std::process::ExitCode {
    builtin::serve_if_asked().unwrap_or_else(|| {
        let exit = commands::main();
        let Some(error) = terminal::unwritten_output() else { return exit.into() };
        let problem =
            format!("cannot write the output: {error}. Free some space, or send it elsewhere");
        terminal::Screen::stderr().block("error: ", &problem);
        output::Exit::Unable.into()
    })
}
