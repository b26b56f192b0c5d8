//! `repro` on zips, as testers really pack them and as nobody should.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::bugs::repro::{SAVE, bugs, crashing, text, verdicts};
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
        "__MACOSX/Report/a/._game.jsonl",
        "Report/dxdiag.dat",
        "Report/sound.jsonl"
    ]));
    let used = ["Report/a/game.jsonl", "Report/a/TURN.SAV", "Report/notes.txt"];
    assert_eq!(filed["files"], serde_json::json!(used));
    assert_eq!(bugs(&project).len(), 1);
    project.quiver(&format!("bug show {}", text(&filed["bug"]))).says("when I attacked");
    assert!(verdicts(&project, 0).iter().all(|verdict| verdict == "known"));
}

#[test]
fn saves_in_which_nothing_fails_make_one_bug() {
    let project = Project::faulty("skirmish");
    let later = zstd::encode_all(SAVE.replace(":1,", ":2,").as_bytes(), 0).unwrap();
    project.write("saves.zip", zip(&[("before.txt", SAVE.as_bytes()), ("after.save.zst", &later)]));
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
        (zip(&[("huge.save.zst", &bomb)]), "limit of 45 MiB"),
        (whole[..whole.len() / 2].to_vec(), "cut short"),
        (zip(&[("shot.png", b"x")]), "holds no journal"),
    ] {
        project.write("report.zip", bytes);
        project.quiver("repro report.zip").exits(2).says(complaint);
    }
    assert!(project.files("reports").is_empty() && project.files("saved-games").is_empty());
}

#[test]
fn a_file_past_the_limit_does_not_block_the_one_beside_it() {
    let (project, log) = (crashing(), vec![b'x'; 46 << 20]);
    let mut packed = ZipWriter::new(Cursor::new(Vec::new()));
    let as_is = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, content) in [("client.log", &log[..]), ("game.jsonl", duel().as_bytes())] {
        packed.start_file(name, as_is).unwrap();
        packed.write_all(content).unwrap();
    }
    project.write("t.zip", packed.finish().unwrap().into_inner());
    project.quiver("repro t.zip").exits(0).says("client.log: holds more than the limit of 45 MiB");
}

#[test]
fn an_archive_that_is_no_zip_is_no_crash() {
    let project = Project::faulty("skirmish fragile-load");
    let tar = [&[b'a'; 257][..], b"ustar"].concat();
    let archives: [(&str, &[u8]); 4] = [
        ("report.7z", b"7z\xbc\xaf\x27\x1c\0\x04"),
        ("report.dat", b"Rar!\x1a\x07\0"),
        ("report.tar", &tar),
        ("report.tar.gz", b"\x1f\x8b\x08"),
    ];
    for (name, bytes) in archives {
        project.write(name, bytes);
        project.write("t.zip", zip(&[(name, bytes)]));
        for file in [name, "t.zip"] {
            project.quiver(&format!("repro {file} --title Odd")).exits(2).says("Unpack it");
        }
    }
    assert!(project.files("reports").is_empty());
}

#[test]
fn a_file_that_may_be_no_save_proves_no_crash_beside_a_real_one() {
    for (other, is_the_bug) in [
        ("options.json", false),
        ("meta.json", false),
        ("settings.sav", false),
        ("replay.rec", false),
        ("later.sav", true),
    ] {
        let project = Project::faulty("skirmish fragile-load");
        project.write("t.zip", zip(&[(other, b"{\"volume\":3}"), ("turn.sav", SAVE.as_bytes())]));
        let filed = project.json("repro t.zip --title Odd", i32::from(!is_the_bug));
        let (file, skipped) = if is_the_bug { (other, "turn.sav") } else { ("turn.sav", other) };
        assert_eq!((text(&filed["file"]), text(&filed["skipped"][0]["file"])), (file, skipped));
    }
}

#[test]
fn notes_are_kept_whatever_their_length_and_encoding() {
    let (project, long) = (crashing(), "Attack the convoy. ".repeat(500) + "Then it sinks.");
    let files: [(&str, &[u8]); 4] = [
        ("game.jsonl", &duel().into_bytes()),
        ("notiz.txt", b"Die Gr\xf6\xdfe der Flotte"),
        ("report.txt", &[b'x'; 70_000]),
        ("steps.txt", long.as_bytes()),
    ];
    project.write("t.zip", zip(&files));
    project.quiver("repro t.zip").exits(0).says("notiz.txt is not in UTF-8").says("64 KiB");
    let description = text(&bugs(&project)[0]["description"]).to_owned();
    assert!(description.contains("Größe") && description.ends_with("Then it sinks."));
}

#[test]
fn a_save_is_found_whatever_its_case_and_accents_but_no_code_page_is_guessed() {
    let project = crashing();
    let packed = |wanted: &str, name: &str| {
        zip(&[("game.jsonl", journal_from(wanted).as_bytes()), (name, SAVE.as_bytes())])
    };
    for (wanted, name) in [("Игра.sav", "игра.sav"), ("été.sav", "e\u{301}te\u{301}.sav")]
    {
        project.write("t.zip", packed(wanted, name));
        assert_eq!(project.json("repro t.zip", 0)["file"], "game.jsonl");
    }
    // The name in Shift JIS, whose second byte is that of a backslash.
    let mut bytes = packed("表示.sav", "WXYZ.sav");
    while let Some(at) = bytes.windows(4).position(|window| window == b"WXYZ") {
        bytes[at..at + 4].copy_from_slice(b"\x95\x5c\x8e\xa6");
    }
    project.write("t.zip", bytes);
    let ran = project.quiver("repro t.zip --title Odd").exits(1).says("was not replayed");
    ran.says("starts from 表示.sav, which cannot be found by that name").says("code page");
}

#[test]
fn a_save_packed_with_a_long_window_loads() {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.write_all(SAVE.as_bytes()).unwrap();
    let mut packed = encoder.finish().unwrap();
    // The frame's window descriptor: 2 to the power of 10 + 21.
    packed[5] = 21 << 3;
    let project = Project::faulty("skirmish");
    project.write("turn.save.zst", packed);
    project.quiver("add turn.save.zst").exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn journals_share_the_save_that_they_start_from() {
    let project = Project::with_config("[engines.game]\ncommand = [\"false\"]\n");
    let save = zstd::encode_all(&vec![0; 16 << 20][..], 1).unwrap();
    let names: Vec<_> = (0..200).map(|number| format!("{number}.jsonl")).collect();
    let journal = &b"{\"quiver\":1,\"save_file\":\"s.zst\"}\n"[..];
    let files = names.iter().map(|name| (name.as_str(), journal)).chain([("s.zst", &save[..])]);
    project.write("t.zip", zip(&files.collect::<Vec<_>>()));
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "ulimit -v 1048576; exec \"$0\" repro t.zip", crate::support::QUIVER]);
    limited.current_dir(project.root());
    crate::support::Ran::of(limited, "").exits(2).says("will not launch");
}

#[test]
fn a_slow_step_is_not_filed_as_a_hang() {
    let project = crate::support::skirmish();
    project.set_engine("skirmish slow 2", "step_timeout = 0.5");
    project.quiver("run").exits(1).says("slow, not hung");
    let filed = project.json("repro duel.jsonl", 1);
    assert!(filed["reproduced"] == false && text(&filed["message"]).contains("step_timeout"));
}
