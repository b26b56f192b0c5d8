//! The bundled engines. Quiver starts itself to run one, so they get no favour that a user's lacks.

use std::io;
use std::process::ExitCode;

use quiver_protocol::serve;
use quiver_replay::project::Builtins;

const ARGUMENT: &str = "__engine";

type Serve = fn() -> io::Result<()>;

const ENGINES: &[(&str, Serve)] = &[
    ("amazons", serve::<quiver_boards::Amazons>),
    ("draughts", serve::<quiver_boards::Draughts>),
    ("draughts-brisk", serve::<quiver_boards::BriskDraughts>),
    ("draughts-casual", serve::<quiver_boards::CasualDraughts>),
    ("fanorona", serve::<quiver_boards::Fanorona>),
    ("hanga-roa", serve::<quiver_boards::HangaRoa>),
    ("quantum-morris", serve::<quiver_boards::QuantumMorris>),
    ("wargame", serve::<quiver_wargame::Wargame>),
];

pub fn builtins() -> Builtins {
    let program = std::env::current_exe().map_or_else(|_| "quiver".into(), Into::into);
    Builtins {
        names: ENGINES.iter().map(|(name, _)| *name).collect(),
        launcher: vec![program, ARGUMENT.into()],
    }
}

/// Runs a bundled engine, if this process was started to be one.
pub fn serve_if_asked() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    let name = arguments.next().filter(|first| first == ARGUMENT).and_then(|_| arguments.next())?;
    let (_, serve) = ENGINES.iter().find(|(known, _)| name == *known)?;
    Some(if serve().is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
