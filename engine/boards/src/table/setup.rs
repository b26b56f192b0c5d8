//! Makes a position from a setup: the standard start, with the members given replaced.

use quiver_protocol::{Rejection, Result};
use serde_json::{Map, Value, json};

use crate::board::Board;
use crate::rules::Rules;

/// Any members of a position, with `diagram` as a short way to write `board`.
pub type Setup = Map<String, Value>;

pub fn position<R: Rules>(setup: Setup) -> Result<R> {
    read(setup).map_err(|why| Rejection::refused(format!("bad {} setup: {why}", R::NAME)))
}

fn read<R: Rules>(mut setup: Setup) -> std::result::Result<R, String> {
    let standard = R::standard(setup.get("size").and_then(Value::as_u64))?;
    if let Some(diagram) = setup.remove("diagram") {
        let diagram = diagram.as_str().ok_or("the diagram must be text")?;
        let board = Board::from_diagram(diagram, standard.grid(), R::LEGEND)?;
        if setup.insert("board".into(), json!(board)).is_some() {
            return Err("give a diagram or a board, not both".into());
        }
    }
    let mut members = json!(standard);
    for (name, value) in setup {
        members[name] = value;
    }
    sound(serde_json::from_value(members).map_err(|error| error.to_string())?)
}

/// Lets through only a position that the rules can safely play from.
pub fn sound<R: Rules>(position: R) -> std::result::Result<R, String> {
    if let Some(violation) = position.violations().into_iter().next() {
        return Err(violation);
    }
    let grid = position.grid();
    match position.pieces().into_iter().find(|&(square, _)| !grid.contains(square)) {
        Some((square, piece)) => Err(format!("the {piece} on {square} is off the board")),
        None => Ok(position),
    }
}
