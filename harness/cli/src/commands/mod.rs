//! The command line. Each command is a module with its `Args` and a `run` that ends in a report.

mod accept;
mod add;
mod audit;
mod bisect;
mod bug;
mod coverage;
mod cut;
mod debug;
mod diff;
mod doctor;
mod explore;
mod export;
mod find;
mod init;
mod merge;
mod migrate;
mod overview;
mod record;
mod release;
mod repair;
mod report;
mod repro;
mod resave;
mod restore;
mod review;
mod run;
mod shell;
mod show;
mod shrink;
mod split;
mod textconv;
mod r#try;
mod wargame;

use std::sync::Once;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use quiver_system::{interrupt, lock};

use crate::context::Context;
use crate::output::{Exit, print_json};
use crate::terminal::{Screen, Tone};
use crate::unchecked;

/// Regression testing and bug tracking for turn-based games
#[derive(Parser)]
#[command(name = "quiver", bin_name = "quiver", version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    context: Context,
}

const AFTER_HELP: &str = "\
Example:
  quiver init --demo && quiver run

Exit codes:
  0 all is well, 1 something failed its check, 2 quiver could not do the job,
  3 nothing was selected or compared";

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Doctor(doctor::Args),
    Record(record::Args),
    Add(add::Args),
    Run(run::Args),
    Merge(merge::Args),
    Show(show::Args),
    Find(find::Args),
    Try(r#try::Args),
    Debug(debug::Args),
    Export(export::Args),
    Review(review::Args),
    Accept(accept::Args),
    Migrate(migrate::Args),
    Repair(repair::Args),
    Cut(cut::Args),
    Resave(resave::Args),
    Split(split::Args),
    Restore(restore::Args),
    Diff(diff::Args),
    Repro(repro::Args),
    Bisect(bisect::Args),
    Bug(bug::Args),
    Release(release::Args),
    Report(report::Args),
    Coverage(coverage::Args),
    Audit(audit::Args),
    Explore(explore::Args),
    Shrink(shrink::Args),
    Wargame(wargame::Args),
    Completions(shell::CompletionsArgs),
    #[command(hide = true)]
    ManPages(shell::ManPagesArgs),
    #[command(hide = true)]
    Textconv(textconv::Args),
}

fn dispatch(command: Command, context: &Context) -> Result<Exit> {
    context.enter()?;
    match command {
        Command::Init(args) => args.run(context),
        Command::Doctor(args) => args.run(context),
        Command::Record(args) => args.run(context),
        Command::Add(args) => args.run(context),
        Command::Run(args) => args.run(context),
        Command::Merge(args) => args.run(context),
        Command::Show(args) => args.run(context),
        Command::Find(args) => args.run(context),
        Command::Try(args) => args.run(context),
        Command::Debug(args) => args.run(context),
        Command::Export(args) => args.run(context),
        Command::Review(args) => args.run(context),
        Command::Accept(args) => args.run(context),
        Command::Migrate(args) => args.run(context),
        Command::Repair(args) => args.run(context),
        Command::Cut(args) => args.run(context),
        Command::Resave(args) => args.run(context),
        Command::Split(args) => args.run(context),
        Command::Restore(args) => args.run(context),
        Command::Diff(args) => args.run(context),
        Command::Repro(args) => args.run(context),
        Command::Bisect(args) => args.run(context),
        Command::Bug(args) => args.run(context),
        Command::Release(args) => args.run(context),
        Command::Report(args) => args.run(context),
        Command::Coverage(args) => args.run(context),
        Command::Audit(args) => args.run(context),
        Command::Explore(args) => args.run(context),
        Command::Shrink(args) => args.run(context),
        Command::Wargame(args) => args.run(context),
        Command::Completions(args) => args.run(context),
        Command::ManPages(args) => args.run(),
        Command::Textconv(args) => args.run(),
    }
}

pub fn main() -> Exit {
    let wants_json = std::env::args_os().any(|argument| argument == "--json");
    let matches = overview::with_overview(Cli::command()).try_get_matches();
    let cli = match matches.and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() && wants_json => {
            return complain(error.to_string().trim(), true);
        }
        Err(error) => {
            let _ = crate::terminal::note_written(error.print());
            return if error.use_stderr() { Exit::Unable } else { Exit::Fine };
        }
    };
    interrupt::listen();
    lock::on_wait(|| {
        static TOLD: Once = Once::new();
        TOLD.call_once(|| {
            Screen::stderr().line("Waiting for another quiver that is writing to this project");
        });
    });
    let Cli { command, context } = cli;
    let json = context.json;
    // These vouch for the engine. The others must stay of use while it is being mended.
    let vouches = matches!(
        command,
        Command::Add(_)
            | Command::Record(_)
            | Command::Audit(_)
            | Command::Coverage(_)
            | Command::Explore(_)
    );
    let ending = dispatch(command, &context);
    let has_failed = unchecked::report_the_rest(&context, vouches);
    let ending =
        ending.map(|exit| if has_failed && exit == Exit::Fine { Exit::Failed } else { exit });
    ending.unwrap_or_else(|error| {
        let message = crate::remedies::explain_error(&error);
        let exit = complain(&crate::ledger::remedies::with_advice(message, &error), json);
        if interrupt::is_requested() { Exit::Interrupted } else { exit }
    })
}

fn complain(message: &str, json: bool) -> Exit {
    let message = message.trim_start_matches("error: ");
    if json {
        let _ = print_json(&serde_json::json!({ "error": message }));
    }
    let (first, rest) = message.split_once('\n').unwrap_or((message, ""));
    let mut screen = Screen::stderr();
    screen.spans(&[(Tone::Bad, &"error: "), (Tone::Plain, &first)]);
    screen.block("│ ", rest);
    Exit::Unable
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check_examples(command: &clap::Command, name: &str) {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        assert!(help.contains(name), "the help of `{name}` has no example of it");
        for inner in command.get_subcommands() {
            check_examples(inner, &format!("{name} {}", inner.get_name()));
        }
    }

    #[test]
    fn every_command_is_well_formed_and_has_an_example() {
        Cli::command().debug_assert();
        check_examples(&Cli::command(), "quiver");
    }
}
