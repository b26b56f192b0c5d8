//! Advice for the author of a scenario: checks (VA1 to VA3), the terrain profile (VA4) and the
//! routes from commanders to their subordinates (PF6).
//!
//! ```
//! use quiver_wargame::checks::Library;
//!
//! let checks = Library::bundled().check("skirmish")?;
//! assert!(checks.iter().all(|check| check.passed));
//! # Ok::<(), quiver_wargame::checks::Error>(())
//! ```

mod command;
mod map;
mod profile;
mod reach;
mod side;
mod summary;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use serde::Serialize;

pub use crate::atlas::Weather;
use crate::atlas::{Atlas, DataError, Side, Source};
pub use command::Link;
pub use profile::{HeightSteps, Profile, ProfileHex};
pub use summary::Summary;

/// A set of scenarios, with their maps.
#[derive(Debug, Clone)]
pub struct Library(Source);

/// Data that cannot be loaded, named by file and entry, or a hex that is not on the map.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl From<DataError> for Error {
    fn from(error: DataError) -> Self {
        Self(error.to_string())
    }
}

/// The result of one check.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// A side's name, `scenario` or `map`.
    pub group: &'static str,
    /// A name that scripts may rely on, such as `placement`.
    pub name: &'static str,
    /// What should be true.
    pub claim: &'static str,
    /// Whether it is.
    pub passed: bool,
    /// Everything that is at fault.
    pub faults: Vec<String>,
}

impl Library {
    /// The scenarios that the engine plays.
    pub fn bundled() -> Self {
        Self(Source::Bundled)
    }

    /// The scenarios in `folder/scenarios/`. Maps and tables that the folder lacks are the bundled ones.
    pub fn folder(folder: impl Into<PathBuf>) -> Self {
        Self(Source::Folder(folder.into()))
    }

    /// The names of its scenarios.
    pub fn names(&self) -> Result<Vec<String>, Error> {
        Ok(self.0.scenarios()?)
    }

    /// Describes a scenario.
    pub fn summary(&self, scenario: &str) -> Result<Summary, Error> {
        Ok(Summary::of(&self.read(scenario)?))
    }

    /// Runs every check, whatever the others find.
    pub fn check(&self, scenario: &str) -> Result<Vec<Check>, Error> {
        Ok(run(&self.read(scenario)?))
    }

    /// The ground along the straight line between two hexes, each written as in `0712`.
    pub fn profile(&self, scenario: &str, from: &str, to: &str) -> Result<Profile, Error> {
        Profile::between(&self.read(scenario)?, from, to).map_err(Error)
    }

    /// The route from one commander, or from each, to every unit that answers to it.
    pub fn routes(
        &self,
        scenario: &str,
        commander: Option<&str>,
        weather: Weather,
    ) -> Result<Vec<Link>, Error> {
        // A game borrows its atlas for as long as the program runs.
        let atlas = Box::leak(Box::new(self.read(scenario)?));
        command::links(atlas, commander, weather).map_err(Error)
    }

    fn read(&self, scenario: &str) -> Result<Atlas, Error> {
        self.0.require(scenario).map_err(Error)?;
        Ok(Atlas::read(&self.0, scenario)?)
    }
}

impl Check {
    fn new(group: &'static str, name: &'static str, claim: &'static str, faults: Faults) -> Self {
        Self { group, name, claim, passed: faults.is_empty(), faults }
    }
}

type Faults = Vec<String>;

fn run(atlas: &Atlas) -> Vec<Check> {
    let sides = Side::BOTH.into_iter().flat_map(|side| side::checks(atlas, side));
    let dates = Check::new("scenario", "dates", "it does not end before it starts", dates(atlas));
    sides.chain([dates]).chain(map::checks(atlas)).collect()
}

fn dates(atlas: &Atlas) -> Faults {
    let (start, end) = (atlas.scenario.start, atlas.scenario.end);
    (end < start).then(|| format!("it starts in {start} but ends in {end}")).into_iter().collect()
}
