//! `repro` on zips, as testers really pack them and as nobody should.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::repro::{SAVE, bugs, crashing, text, verdicts};
use crate::support::{Project, duel};

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn journal_from(save_file: &str) -> String {
    let attack = "{\"decision\":{\"attack\":\"u2\"}}\n";
    format!(
        "{{\"quiver\":1,\"save_file\":{save_file:?}}}\n{attack}{{\"decision\":{{\"move\":\"u1\"}}}}\n{attack}{{\"decis"
    )
}

#[test]
fn the_journals_are_found_among_whatever_else_was_packed() {
    let project = crashing();
    let files: [(&str, &[u8]); 9] = [
        ("Report/", b""),
        ("Report/a/game.jsonl", &journal_from("turn.sav").into_bytes()),
        ("Report/a/TURN.SAV", SAVE.as_bytes()),
        ("Report\\b\\game.log", &duel().into_bytes()),
        ("Report/sound.jsonl", b"{\"quiver\":1}\n"),
        ("Report/notes.txt", b"\xEF\xBB\xBFIt froze\r\nwhen I attacked"),
        ("Report/Screenshot.PNG", b"\x89PNG"),
        ("Report/dxdiag.dat", b"no save"),
        ("__MACOSX/Report/a/._game.jsonl", b"\0\x05"),
    ];
    project.write("report.zip", zip(&files));
    let filed = project.json("repro report.zip", 0);
    let files = |list: &str| filed[list].as_array().unwrap().iter().map(|it| text(&it["file"]));
    assert!(files("reports").eq(["Report/a/game.jsonl", "Report/b/game.log"]), "{filed}");
    assert!(files("skipped").eq([
        "Report/Screenshot.PNG",
        "Report/dxdiag.dat",
        "Report/sound.jsonl"
    ]));
    assert_eq!(bugs(&project).len(), 1);
    project.quiver(&format!("bug show {}", text(&filed["bug"]))).says("when I attacked");
    assert!(verdicts(&project, 0).iter().all(|verdict| verdict == "known"));
}

#[test]
fn saves_in_which_nothing_fails_make_one_bug() {
    let project = Project::faulty("skirmish");
    let later = zstd::encode_all(SAVE.replace(":1,", ":2,").as_bytes(), 0).unwrap();
    project.write("saves.zip", zip(&[("before.txt", SAVE.as_bytes()), ("after.sav.zst", &later)]));
    for is_duplicate in [false, true] {
        assert_eq!(project.json("repro saves.zip --title Weak", 1)["duplicate"], is_duplicate);
    }
    assert_eq!(verdicts(&project, 0), ["passed", "passed"]);
}

#[test]
fn names_in_a_zip_lead_nowhere() {
    let outer = Project::empty();
    outer.write("private.sav", SAVE);
    outer.write("project/quiver.toml", crashing().read("quiver.toml"));
    for save_file in ["../private.sav", "private.sav"] {
        outer.write("bad.zip", zip(&[("game.jsonl", journal_from(save_file).as_bytes())]));
        outer.quiver("-C project repro ../bad.zip").exits(2).says("private.sav");
    }
    outer.write("bad.zip", zip(&[("../escaped.jsonl", duel().as_bytes())]));
    outer.quiver("-C project repro ../bad.zip").exits(0);
    assert!(outer.files(".").keys().all(|name| !name.contains("escaped")));
}

#[test]
fn a_zip_past_a_limit_or_cut_short_is_refused_and_nothing_is_written() {
    let project = crashing();
    let names: Vec<_> = (0..1001).map(|number| format!("{number}.sav")).collect();
    let many: Vec<_> = names.iter().map(|name| (name.as_str(), &b""[..])).collect();
    let bomb = zstd::encode_all(&vec![0; 46 << 20][..], 1).unwrap();
    let whole = zip(&[("game.jsonl", duel().as_bytes())]);
    for (bytes, complaint) in [
        (zip(&many), "over the limit of 1000"),
        (zip(&[("huge.sav.zst", &bomb)]), "limit of 45 MiB"),
        (whole[..whole.len() / 2].to_vec(), "cut short"),
        (zip(&[("shot.png", b"x")]), "holds no journal"),
    ] {
        project.write("report.zip", bytes);
        project.quiver("repro report.zip").exits(2).says(complaint);
    }
    assert!(project.files("reports").is_empty() && project.files("saved-games").is_empty());
}
