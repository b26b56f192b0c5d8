//! Aircraft (AR): one routine for every mission, and the pieces that it shares with naval combat.

pub mod dogfight;
pub mod en_route;
pub mod flak;
pub mod flight;
pub mod landing;
pub mod leaving;
pub mod mission;
pub mod naval_air;
pub mod port_attack;
pub mod purpose;
pub mod rebase;
#[cfg(test)]
mod tests;
