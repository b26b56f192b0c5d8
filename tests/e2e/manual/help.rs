//! Every `--help` is held to a snapshot, so that a change to the command line is seen in review.
//!
//! `UPDATE_HELP=1 cargo test --workspace --test e2e -- help::` rewrites the snapshots.

use std::collections::BTreeMap;
use std::path::Path;

use crate::support::{Project, Ran, files_under};

/// The help of a command and of all those under it, by the name of its snapshot.
fn collect(project: &Project, words: &[&str], helps: &mut BTreeMap<String, String>) {
    let mut command = project.command(&[words, &["--help"]].concat());
    command.env("COLUMNS", "100");
    let help = Ran::of(command, "").exits(0).stdout;
    // Commands stand between the usage and the options, under one heading or several.
    let listed = help.lines().skip_while(|line| !line.starts_with("Usage:"));
    let listed = listed.take_while(|line| !["Arguments:", "Options:"].contains(line));
    let listed = listed.filter(|line| line.starts_with("  ") && !line.starts_with("   "));
    for name in listed.filter_map(|line| line.split_whitespace().next()) {
        if name != "help" {
            collect(project, &[words, &[name]].concat(), helps);
        }
    }
    helps.insert(format!("help/{}.txt", [&["quiver"], words].concat().join("-")), help);
}

#[test]
fn every_help_is_as_reviewed() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("e2e/manual");
    let mut helps = BTreeMap::new();
    collect(&Project::empty(), &[], &mut helps);
    if std::env::var_os("UPDATE_HELP").is_some() {
        helps.iter().for_each(|(name, help)| std::fs::write(folder.join(name), help).unwrap());
    }
    let snapshots = files_under(&folder, "help");
    assert_eq!(snapshots.keys().collect::<Vec<_>>(), helps.keys().collect::<Vec<_>>());
    for (name, snapshot) in snapshots {
        assert_eq!(helps[&name], String::from_utf8(snapshot).unwrap(), "in {name}");
    }
}
