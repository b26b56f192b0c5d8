//! Files that cannot be imported, and the limits.

use proptest::prelude::*;
use quiver_tracker::Writer;
use quiver_tracker::import::{self, MAX_FILE_BYTES, MAX_UNPACKED_BYTES};

use crate::counts::seeded;
use crate::import_workbooks::xlsx;
use crate::support::*;

#[track_caller]
fn check(file: impl AsRef<[u8]>, expected: &str) {
    let project = Project::new();
    let refusal = project.import_with(file, &options()).unwrap_err();
    assert!(refusal.contains(expected), "{refusal}");
    assert!(project.files().is_empty());
}

#[test]
fn a_refusal_names_its_cause() {
    check("\u{feff}\r\n", "it is empty");
    check("id,title\r\n\r\n1,Cargo\r\n2,\"Abort\r\n3,Oil\r\n", "line 4: a quote opens");
    check("id,title,status\n1,Abort, then hangs,open\n", "line 2: it has 4 cells under 3 headings");
    check(
        "Issue key,Summary,Status\nWAR-7,Cargo,Open\nWAR-8,Abo",
        "line 3: the file ends in the middle",
    );
    check("Issue key,Summary,Status,Resolution\nWAR-7,Cargo,Shipped,\n", "\"Shipped\"");
    check(r#"[{"number":7,"title":"Car"#, "not whole JSON");
    check("id,title,status\n1,,open\n", "has no titles");
    check("[".repeat(100_000), "not whole JSON");
    check(r#"{"quiver":2,"bugs":[]}"#, "newer quiver");
    check("<?xml version=\"1.0\"?><bugzilla/>", "XML");
    check(b"PK\x03\x04 cut short", "not a whole xlsx or ods workbook");
}

#[test]
fn a_file_over_the_limit_is_not_read() {
    let project = Project::new();
    let path = project.path().join("huge.csv");
    std::fs::File::create(&path).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    let refusal = import::import(&mut Writer::lock(project.path()).unwrap(), &path, &options());
    assert!(refusal.unwrap_err().to_string().contains("over the limit of 128 MB"));
}

#[test]
fn a_small_workbook_cannot_fill_the_memory() {
    let cell = |place: &str, text: &str| {
        format!(r#"<row><c r="{place}" t="inlineStr"><is><t>{text}</t></is></c></row>"#)
    };
    let cells = [cell("A1", "Title"), cell("A2", "Cargo"), cell("XFD1048576", "stray")].concat();
    let far_corner = xlsx(&[("Bugs", "visible", format!("<sheetData>{cells}</sheetData>"))]);
    assert_eq!(Project::new().import(&far_corner).added.len(), 1);

    let mut bomb = far_corner;
    let directory_entry = bomb.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    let stated_size = &mut bomb[directory_entry + 24..][..4];
    stated_size.copy_from_slice(&(MAX_UNPACKED_BYTES as u32 + 1).to_le_bytes());
    check(bomb, "unpacked size is over the limit");
}

#[test]
fn a_mangled_file_is_imported_or_refused_without_a_panic() {
    let whole = "#;Status;Subject;Created;Closed;Category\r\n7;Closed;\"Car\ngo é\";28/Nov/23 9:05 AM;45306;a,b\r\n";
    let changes = prop::collection::vec((0..whole.len(), any::<u8>()), 1..6);
    let project = Project::new();
    let path = project.path().join("mangled.csv");
    let survives = |changes: Vec<(usize, u8)>| {
        let mut bytes = whole.as_bytes().to_vec();
        changes.into_iter().for_each(|(at, byte)| bytes[at] = byte);
        std::fs::write(&path, bytes).unwrap();
        let mut writer = Writer::lock(project.path()).unwrap();
        if let Ok(summary) = import::import(&mut writer, &path, &options()) {
            prop_assert_eq!(summary.added.len(), writer.ledger().bugs().len());
        }
        Ok(())
    };
    seeded(300).run(&changes, survives).unwrap();
}

#[test]
fn cells_are_counted_before_they_are_parsed() {
    let many = ",0".repeat(10_000_001);
    check(format!(r#"[{{"title":"a","x":[0{many}]}}]"#), "number of cells is over the limit");
    check(format!("title,x\na{many}\n"), "number of cells is over the limit");
    let nested = r#",{"a":0}"#.repeat(200_000);
    check(format!(r#"[{{"title":"a","x":[0{nested}]}}]"#), "values in one issue is over the limit");
}

#[test]
fn a_phase_too_deep_to_be_one_stays_unknown() {
    let project = Project::new();
    let summary = project.import(format!("id,title,phase\n1,Cargo,{}p\n", "p/".repeat(20_000)));
    assert!(is_noted(&summary, "levels deep") && project.find("1").phase.is_none());
}
