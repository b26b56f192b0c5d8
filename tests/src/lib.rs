//! End-to-end tests of Quiver, and the deliberately faulty engines they use.
