//! The war on land (LD).

pub mod assault;
pub mod attack;
pub mod battle;
pub mod bombing;
mod capture;
mod front;
pub mod movement;
pub mod odds;
pub mod rail;
pub mod reorganise;
pub mod support;
#[cfg(test)]
mod tests;

pub use attack::Attack;
pub use capture::capture;
pub use front::Front;
