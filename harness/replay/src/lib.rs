//! Internal to Quiver: plays, cases, comparison and engine processes.
