//! The reference wargame bundled with Quiver: a two-sided grand-strategy game whose deep sequence
//! of play is what a corpus of saved games is for. [`Wargame`] is its engine.
//!
//! The crate is internal to Quiver: only what the engine says over the protocol is stable.
//!
//! | Module | Holds |
//! | --- | --- |
//! | `atlas` | What never changes: map, units and scenarios |
//! | `game` | The state, and the machinery of routines, questions and dice |
//! | `sequence`, `naval`, `air`, `land`, `economy`, `politics` | The rules, as one routine for each step of play |
//! | `route`, `ferry`, `bot` | Route finding, standing orders, and the bot that uses both |
//! | `parts` | The register of those routines, with their phases, marks and invariants |
//! | `engine`, `save`, `mirror` | The protocol's view of it all |

#[doc(hidden)]
pub mod atlas;
pub mod checks;
#[doc(hidden)]
pub mod route;

mod air;
mod bot;
mod economy;
mod engine;
mod ferry;
#[cfg(test)]
mod fixture;
mod game;
mod invariants;
mod land;
mod mirror;
mod naval;
mod parts;
mod picture;
mod politics;
mod save;
mod sequence;

#[doc(hidden)]
pub use engine::Setup;
pub use engine::Wargame;
#[doc(hidden)]
pub use game::Decision;
