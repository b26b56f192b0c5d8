//! The reference wargame bundled with Quiver.
