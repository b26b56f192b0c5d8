//! `quiver wargame`: tools for the bundled wargame's scenarios. They need no project.

use std::path::PathBuf;

use anyhow::Result;
use quiver_wargame::checks::{Check, Library, Link, Profile, Summary, Weather};
use serde::Serialize;

use crate::context::Context;
use crate::output::{Exit, Report};
use crate::terminal::{Screen, Tone, plural, thousands};

/// List, check and survey the scenarios of the bundled wargame
#[derive(clap::Args)]
#[command(after_help = "Example:\n  quiver wargame check skirmish")]
pub struct Args {
    #[command(subcommand)]
    tool: Tool,
    /// Use the scenarios in DIR/scenarios instead of the bundled ones
    #[arg(long, value_name = "DIR", global = true)]
    data: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Tool {
    /// List the scenarios, with their sizes and optional rules
    #[command(after_help = "Example:\n  quiver wargame scenarios")]
    Scenarios,
    /// Check scenarios and their maps, with a tick or a cross for each check
    #[command(after_help = "Example:\n  quiver wargame check --data my-data")]
    Check {
        /// The scenario to check [default: all]
        scenario: Option<String>,
    },
    /// List terrain and elevation along the line between two hexes
    #[command(after_help = "Example:\n  quiver wargame profile skirmish 0206 0906")]
    Profile {
        /// The scenario whose map to use
        scenario: String,
        /// The first hex, as column then row: 0712
        from: String,
        /// The last hex
        to: String,
    },
    /// List the route from each commander to its subordinates, with its movement points
    #[command(after_help = "Example:\n  quiver wargame routes skirmish ard-hq1 --weather rain")]
    Routes {
        /// The scenario, as it begins
        scenario: String,
        /// A headquarters [default: all]
        commander: Option<String>,
        /// fine, rain, storm or snow
        #[arg(long, default_value = "fine")]
        weather: Weather,
    },
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let library = self.data.map_or_else(Library::bundled, Library::folder);
        match self.tool {
            Tool::Scenarios => context.finish(&Listing::of(&library)?),
            Tool::Check { scenario: Some(name) } => {
                context.finish(&Checks::of(&library, vec![name])?)
            }
            Tool::Check { scenario: None } => {
                context.finish(&Checks::of(&library, library.names()?)?)
            }
            Tool::Profile { scenario, from, to } => {
                context.finish(&library.profile(&scenario, &from, &to)?)
            }
            Tool::Routes { scenario, commander, weather } => {
                let routes = library.routes(&scenario, commander.as_deref(), weather)?;
                context.finish(&Routes { routes })
            }
        }
    }
}

#[derive(Serialize)]
struct Listing {
    scenarios: Vec<Summary>,
}

impl Listing {
    fn of(library: &Library) -> Result<Self> {
        let summaries = library.names()?.into_iter().map(|name| library.summary(&name));
        Ok(Self { scenarios: summaries.collect::<Result<_, _>>()? })
    }
}

impl Report for Listing {
    fn show(&self, screen: &mut Screen) {
        for scenario in &self.scenarios {
            screen.spans(&[
                (Tone::Strong, &scenario.name),
                (Tone::Plain, &": "),
                (Tone::Plain, &scenario.summary),
            ]);
            let rules = |on_by_default: bool| {
                let offered = scenario.options.iter().map(String::as_str);
                let is_on = |rule: &str| scenario.default_options.iter().any(|on| on == rule);
                offered.filter(|rule| is_on(rule) == on_by_default).collect::<Vec<_>>().join(", ")
            };
            for (label, rules) in [("on", rules(true)), ("off", rules(false))] {
                if !rules.is_empty() {
                    screen.toned(Tone::Faint, format_args!("  optional rules {label}: {rules}"));
                }
            }
        }
        screen.blank();
        let header = ["scenario", "turns", "land hexes", "seas", "powers", "minors", "units"];
        let row = |it: &Summary| {
            let figures = [
                it.turns,
                it.land_hexes,
                it.sea_areas,
                it.major_powers,
                it.minor_countries,
                it.units,
            ];
            [it.name.clone()].into_iter().chain(figures.map(thousands)).collect()
        };
        screen.table(&header, 1, self.scenarios.iter().map(row));
    }
}

#[derive(Serialize)]
struct Checks {
    scenarios: Vec<Checked>,
}

#[derive(Serialize)]
struct Checked {
    name: String,
    checks: Vec<Check>,
}

impl Checks {
    fn of(library: &Library, names: Vec<String>) -> Result<Self> {
        let check = |name: String| Ok(Checked { checks: library.check(&name)?, name });
        Ok(Self { scenarios: names.into_iter().map(check).collect::<Result<_>>()? })
    }

    fn all(&self) -> impl Iterator<Item = &Check> {
        self.scenarios.iter().flat_map(|scenario| &scenario.checks)
    }
}

impl Report for Checks {
    fn show(&self, screen: &mut Screen) {
        for Checked { name, checks } in &self.scenarios {
            screen.toned(Tone::Strong, name);
            for group in checks.chunk_by(|one, other| one.group == other.group) {
                screen.line(format_args!("  {}", group[0].group));
                group.iter().for_each(|check| show_check(screen, check));
            }
            screen.blank();
        }
        let failed = self.all().filter(|check| !check.passed).count();
        let tone = if failed > 0 { Tone::Bad } else { Tone::Good };
        screen
            .toned(tone, format_args!("{}, {failed} failed", plural(self.all().count(), "check")));
    }

    fn exit(&self) -> Exit {
        Exit::failed_if(self.all().any(|check| !check.passed))
    }
}

fn show_check(screen: &mut Screen, check: &Check) {
    let (tone, sign) =
        if check.passed { (Tone::Good, "    ✓ ") } else { (Tone::Bad, "    ✗ ") };
    screen.spans(&[(tone, &sign), (Tone::Plain, &check.claim)]);
    check.faults.iter().for_each(|fault| screen.line(format_args!("        {fault}")));
}

impl Report for Profile {
    fn show(&self, screen: &mut Screen) {
        let ground = self
            .hexes
            .iter()
            .map(|it| vec![it.hex.clone(), it.terrain.clone(), it.elevation.to_string()]);
        screen.table(&["hex", "terrain", "metres"], 2, ground);
        screen.blank();
        for steps in &self.steps {
            let note = if steps.cliff { ": a cliff, where there is no road" } else { "" };
            screen.line(format_args!(
                "{} of {} m{note}",
                plural(steps.count, "step"),
                steps.metres
            ));
        }
    }
}

#[derive(Serialize)]
struct Routes {
    routes: Vec<Link>,
}

impl Report for Routes {
    fn show(&self, screen: &mut Screen) {
        for links in self.routes.chunk_by(|one, other| one.commander == other.commander) {
            screen.toned(Tone::Strong, &links[0].commander);
            for Link { unit, at, hexes, movement_points, .. } in links {
                match *movement_points {
                    Some(points) => screen.line(format_args!(
                        "  {unit}: {}, by {}",
                        plural(points as usize, "movement point"),
                        hexes.join(" ")
                    )),
                    None => {
                        screen.toned(Tone::Faint, format_args!("  {unit}: no route by land ({at})"))
                    }
                }
            }
        }
    }
}
