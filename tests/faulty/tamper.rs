//! Changes a sound engine's replies on their way out, for faults and quirks of the wire.

use std::io::{self, Write};

use quiver_protocol::MARKER;
use serde_json::Value;

use crate::{fault_step, has};

/// Takes one whole reply in each `write`, as `serve_on` gives them.
#[derive(Default)]
pub struct Tamper {}

impl Tamper {
    pub fn is_wanted() -> bool {
        ["garbage", "reordered-keys", "raw-chatter", "no-state", "twice"].into_iter().any(has)
    }
}

impl Write for Tamper {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let mut reply: Value = serde_json::from_slice(&line[MARKER.len()..])?;
        let strikes = reply["state"]["step"] == fault_step();
        if strikes && has("no-state") {
            reply["state"] = Value::Null;
        }
        let text = match () {
            () if strikes && has("garbage") => format!("{MARKER}{{\"state\": oops\n"),
            () if strikes && has("twice") => format!("{MARKER}{reply}\n").repeat(2),
            () if has("raw-chatter") => format!("a line of log\nno line end {MARKER}{reply}\r\n"),
            () => format!("{MARKER}{}\n", backwards(&reply)),
        };
        io::stdout().write_all(text.as_bytes()).map(|()| line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// The same value with its members in reverse, and small integers spelt as floats.
fn backwards(value: &Value) -> String {
    match value {
        Value::Object(members) => {
            let members =
                members.iter().rev().map(|(name, value)| format!("{name:?}: {}", backwards(value)));
            format!("{{{}}}", members.collect::<Vec<_>>().join(", "))
        }
        Value::Number(number) if number.as_i64().is_some() => format!("{number}.0"),
        other => other.to_string(),
    }
}
