//! Invented saves of 1 MB, one in each format, for a batch game that only copies them.

use std::fs;
use std::process::Command;
use std::time::Instant;

use quiver_replay::engine::Format;
use quiver_replay::json::Reader;

use crate::lab::{Cost, Lab, measure};

pub const FORMATS: [&str; 6] = ["json", "xml", "yaml", "toml", "ini", "text"];
pub const STEPS: usize = 100;
const BYTES: usize = 1_000_000;

pub fn save(format: &str) -> String {
    let unit = |n: usize| {
        let (hp, x, y) = (n % 11, n % 97, n % 89);
        match format {
            "json" => {
                format!("\"u{n}\":{{\"kind\":\"archer\",\"hp\":{hp},\"x\":{x},\"y\":{y}}},\n")
            }
            "xml" => format!(
                "<unit id=\"u{n}\" x=\"{x}\" y=\"{y}\"><kind>archer</kind><hp>{hp}</hp></unit>\n"
            ),
            "yaml" => format!("u{n}:\n  kind: archer\n  hp: {hp}\n  x: {x}\n  y: {y}\n"),
            _ => format!("[u{n}]\nkind = \"archer\"\nhp = {hp}\nx = {x}\ny = {y}\n"),
        }
    };
    let mut units = String::new();
    for n in (0..).take(BYTES / unit(10_050).len()) {
        units += &unit(n);
    }
    match format {
        "json" => format!("{{{units}\"turn\":1}}"),
        "xml" => format!("<game>{units}</game>"),
        _ => units,
    }
}

/// A project whose one case reads that save at each of its steps.
pub fn lab(format: &str) -> Lab {
    let lab = Lab::new(&[], "");
    let table =
        format!("[engines.game]\nbatch = ['cp', '{{save}}', '{{out}}']\nstate = '{format}'");
    let decisions = "{\"decision\":1}\n".repeat(STEPS - 1);
    let play = format!("{{\"quiver\":1,\"save_file\":\"big\"}}\n{decisions}");
    for (name, text) in [("quiver.toml", table), ("big", save(format)), ("play.jsonl", play)] {
        fs::write(lab.root().join(name), text).unwrap();
    }
    lab.quiver("add play.jsonl", 0);
    lab
}

/// Running that game as often, and parsing its save into a tree each time, with nothing compared.
pub fn floor(lab: &Lab, format: &str) -> Cost {
    let mut copies = Command::new("sh");
    copies.args(["-c", &format!("for _ in $(seq {STEPS}); do cp big copy; done")]);
    let copying = measure(copies.current_dir(lab.root()), 0);
    let (text, format, began) = (save(format), format.parse::<Format>().unwrap(), Instant::now());
    let cpu = crate::lab::own_cpu();
    for _ in 0..STEPS {
        format.parse(text.as_bytes(), &mut Reader::default()).unwrap();
    }
    Cost {
        wall: copying.wall + began.elapsed().as_secs_f64(),
        cpu: copying.cpu + crate::lab::own_cpu() - cpu,
    }
}
