//! What a tester sent stays out of the ledger and the cases, or can be taken out again.

use crate::bugs::repro::{SAVE, bugs, crashing, text, verdicts};
use crate::bugs::repro_zips::zip;
use crate::support::{Project, duel};

/// All that would be committed, unpacked, but for the saves.
fn committed(project: &Project) -> String {
    let files = project.files("reports").into_iter().chain(project.files("saved-games"));
    let files = files.filter(|(name, _)| !name.ends_with(".save.zst"));
    let texts = files.map(|(_, bytes)| zstd::decode_all(&bytes[..]).unwrap_or(bytes));
    texts.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).collect()
}

/// The engine crashes on loading this save, and quotes the text in its message.
fn quoting(text: &str) -> Project {
    let project = Project::faulty("skirmish fragile-load");
    project.write("turn.sav", serde_json::json!({ "step": text }).to_string());
    project
}

#[test]
fn a_home_folder_in_a_message_is_in_no_title_ledger_or_case() {
    for home in [r"C:\Users\Ana Quill\Saves", "/home/quill/saves", "/Users/quill"] {
        let project = quoting(home);
        assert!(text(&project.json("repro turn.sav", 0)["title"]).contains('~'));
        assert!(!committed(&project).to_lowercase().contains("quill"), "{}", committed(&project));
        assert_eq!(verdicts(&project, 0), ["known"]);
    }
}

#[test]
fn only_notes_are_taken_from_a_zip_and_what_is_stored_is_printed() {
    let project = crashing();
    let header = r#""version":"1.2","mods":["/home/quill/mods/a"],"seed""#;
    let journal = duel().replace("\"seed\"", header);
    let files: [(&str, &[u8]); 5] = [
        ("game.jsonl", journal.as_bytes()),
        ("Bug Report (2).txt", br"It froze in C:\Users\quill\game"),
        ("DxDiag.txt", b"Machine name: QUILL-PC"),
        ("password notes.txt", b"quill: opensesame"),
        ("crash_report.md", b"quill"),
    ];
    project.write("t.zip", zip(&files));
    let ran = project.quiver("repro t.zip").exits(0).says(r"It froze in ~\game").says("~/mods/a");
    ran.says("DxDiag.txt: is no save, and is not named like a note");
    assert_eq!(bugs(&project)[0]["description"], r"It froze in ~\game");
    assert!(!committed(&project).to_lowercase().contains("quill"));
}

#[test]
fn an_imported_bug_has_no_home_folder() {
    let project = Project::with_config("");
    project.write("list.csv", "Title,Details\nNo /home/quill/a,See C:\\Users\\quill\\b\n");
    project.quiver("bug import list.csv").exits(0);
    assert_eq!(bugs(&project)[0]["title"], "No ~/a");
    assert!(!committed(&project).contains("quill"));
}

#[test]
fn a_text_is_removed_from_the_history_and_the_headers() {
    let project = crashing();
    let filed = project.json("repro crash.jsonl --reporter quill --description key=opensesame", 0);
    project.quiver(&format!("bug edit {} --description Gone", text(&filed["bug"]))).exits(0);
    let before = committed(&project);
    project.quiver("bug redact opensesame --dry-run").exits(0).says("1 file and 2 cases");
    assert_eq!(committed(&project), before);

    project.quiver("bug redact opensesame quill").exits(0);
    assert_eq!(
        committed(&project),
        before.replace("opensesame", "[removed]").replace("quill", "[removed]")
    );
    assert_eq!(verdicts(&project, 0), ["known", "known"]);
    project.quiver("bug redact opensesame").exits(3);
    project.quiver_with(&["bug", "redact", " "], "").exits(2).says("empty");
}

#[test]
fn a_case_stays_known_without_the_text_and_a_save_that_holds_it_is_named() {
    let project = quoting("opensesame");
    let filed = project.json("repro turn.sav", 0);
    assert_eq!(project.json("bug redact opensesame", 1)["remaining"], filed["cases"]);
    assert!(!committed(&project).contains("opensesame"));
    assert_eq!(verdicts(&project, 0), ["known"]);
}

#[test]
fn a_failure_of_another_kind_does_not_reproduce_a_sentence() {
    let unloadable = quoting("x");
    let crashes_later = crashing();
    for (project, file) in [(unloadable, "turn.sav"), (crashes_later, "crash.jsonl")] {
        let line = format!("repro {file} --until /state/step<0 --title Negative --decisions 20");
        project.quiver(&line).exits(2).says("fails in another way");
        assert!(project.files("reports").is_empty());
    }
}

#[test]
fn what_the_corpus_shows_to_be_fair_play_is_not_reproduced() {
    let project = crate::support::skirmish();
    project.write("turn.sav", SAVE);
    let line = "repro turn.sav --until /state/step=2 --decisions 200 --seed 1";
    let report = project.json(line, 1);
    assert_eq!(report["search"]["fair_play"]["step"], 2, "{report}");
    project.quiver(&format!("{line} --bug {}", text(&report["bug"]))).exits(0);
}
