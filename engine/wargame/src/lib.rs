//! The reference wargame bundled with Quiver.

#[doc(hidden)]
pub mod atlas;
pub mod checks;
#[doc(hidden)]
pub mod route;
