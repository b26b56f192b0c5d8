//! The board games bundled with Quiver.
