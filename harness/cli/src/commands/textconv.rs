//! `quiver textconv`, which git calls to show an expected file as text.

use std::path::PathBuf;

use anyhow::Result;
use quiver_replay::compare::Rules;
use quiver_replay::expected::Expected;
use quiver_replay::json::escape_segment;
use quiver_replay::{Json, Observation};

use crate::output::Exit;
use crate::terminal::Screen;

/// Print an expected file as text: every value at step 0, then those that each step changes
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  quiver textconv saved-games/skirmish/combat/ambush.expected.zst"
)]
pub struct Args {
    file: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let mut screen = Screen::stdout();
        // An error would make git give up the whole diff, so it becomes this file's text.
        if let Err(error) = self.print(&mut screen) {
            screen.line(error);
        }
        Ok(Exit::Fine)
    }

    fn print(&self, screen: &mut Screen) -> Result<()> {
        let expected = Expected::read(&self.file)?;
        if expected.is_pending() {
            screen.line("no expectations from the failure on, until the case's bug is closed");
        }
        let (mut cursor, mut previous) = (expected.cursor(), Json::object([]));
        for step in 0..expected.steps() {
            let observation = cursor.seek(step)?.clone();
            // No line has a step's number, or one step more would change every line after it.
            screen.line(if step == 0 {
                "start".to_owned()
            } else {
                heading(&Observation::stored(previous.clone()))
            });
            for change in Rules::default().compare(&previous, &observation).changes {
                match &change.actual {
                    Some(value) => print_leaves(screen, &format!(" {}", change.path), value),
                    None => screen.line(format_args!(" {} removed", change.path)),
                }
            }
            previous = observation;
        }
        Ok(())
    }
}

fn heading(before: &Observation) -> String {
    match &before.to_act()[..] {
        [] => format!("step in {}", before.phase()),
        players => format!("step in {}, by {}", before.phase(), players.join(", ")),
    }
}

/// One line for each value, so that a diff of the text is a diff of the values.
fn print_leaves(screen: &mut Screen, path: &str, value: &Json) {
    match value {
        _ if path.contains(" /legal/") => screen.line(format_args!("{path} added")),
        Json::Array(items) if path.ends_with(" /legal") && !items.is_empty() => {
            items.iter().for_each(|item| {
                print_leaves(screen, &format!("{path}/{}", escape_segment(&item.label())), item)
            });
        }
        Json::Object(members) if !members.is_empty() => {
            members.sorted().for_each(|(name, member)| {
                print_leaves(screen, &format!("{path}/{}", escape_segment(name)), member)
            });
        }
        Json::Array(items)
            if items.iter().any(|item| item.as_object().is_some() || item.as_array().is_some()) =>
        {
            items
                .iter()
                .enumerate()
                .for_each(|(at, item)| print_leaves(screen, &format!("{path}/{at}"), item));
        }
        _ => screen.line(format_args!("{path} = {}", value.canonical())),
    }
}
