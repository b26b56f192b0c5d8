//! Pages: each is one HTML file that opens from disk, and asks nothing of a network.

mod frame;

pub use frame::Page;
