//! The bundled engines. Quiver starts itself to run one, so they get no favour that a user's lacks.

use quiver_replay::project::Builtins;

const ARGUMENT: &str = "__engine";

/// A build without the games still knows their names, so that it reads any `quiver.toml`.
macro_rules! engines {
    ($($name:literal: $engine:ty,)*) => {
        const NAMES: &[&str] = &[$($name),*];

        #[cfg(feature = "command")]
        fn serve(name: &str) -> Option<std::io::Result<()>> {
            match name {
                $($name => Some(quiver_protocol::serve::<$engine>()),)*
                _ => None,
            }
        }
    };
}

engines! {
    "amazons": quiver_boards::Amazons,
    "draughts": quiver_boards::Draughts,
    "draughts-brisk": quiver_boards::BriskDraughts,
    "draughts-careless": quiver_boards::CarelessDraughts,
    "draughts-casual": quiver_boards::CasualDraughts,
    "fanorona": quiver_boards::Fanorona,
    "hanga-roa": quiver_boards::HangaRoa,
    "quantum-morris": quiver_boards::QuantumMorris,
    "wargame": quiver_wargame::Wargame,
}

pub fn builtins() -> Builtins {
    let program = std::env::current_exe().map_or_else(|_| "quiver".into(), Into::into);
    Builtins {
        audit: quiver_search::audit::audit,
        names: NAMES.to_vec(),
        launcher: vec![program, ARGUMENT.into()],
    }
}

/// Runs a bundled engine, if this process was started to be one.
#[cfg(feature = "command")]
pub fn serve_if_asked() -> Option<std::process::ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    let name = arguments.next().filter(|first| first == ARGUMENT).and_then(|_| arguments.next())?;
    Some(u8::from(serve(name.to_str()?)?.is_err()).into())
}
