//! What workbooks have beside their text: sheets, merges, fills and lines through cells.

use std::io::{Cursor, Write};

use quiver_tracker::import::{Field, Meaning, Options};

use crate::import_by_hand::{asks, check, drafts};
use crate::support::*;

fn zipped(parts: Vec<(String, String)>) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Each sheet is its name, its state and its XML.
pub fn xlsx(sheets: &[(&str, &str, String)]) -> Vec<u8> {
    let link = |id: usize, kind: &str, target: &str| {
        let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        format!(r#"<Relationship Id="r{id}" Type="{kinds}/{kind}" Target="{target}"/>"#)
    };
    let (mut parts, mut links, mut names) = (Vec::new(), String::new(), String::new());
    for (id, (name, state, xml)) in sheets.iter().enumerate() {
        parts.push((format!("xl/worksheets/{id}.xml"), format!("<worksheet>{xml}</worksheet>")));
        links += &link(id, "worksheet", &format!("worksheets/{id}.xml"));
        names += &format!(r#"<sheet name="{name}" state="{state}" r:id="r{id}"/>"#);
    }
    let top = link(0, "officeDocument", "xl/workbook.xml");
    parts.extend([
        ("_rels/.rels".into(), format!("<Relationships>{top}</Relationships>")),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
        ("xl/workbook.xml".into(), format!("<workbook><sheets>{names}</sheets></workbook>")),
    ]);
    zipped(parts)
}

fn xlsx_sheet(rows: &[&str], merges: &[&str]) -> String {
    let mut xml = "<sheetData>".to_owned();
    for (number, row) in (1..).zip(rows) {
        let cells = ('A'..).zip(row.split(',')).map(|(letter, text)| {
            format!(r#"<c r="{letter}{number}" t="inlineStr"><is><t>{text}</t></is></c>"#)
        });
        xml += &format!("<row>{}</row>", cells.collect::<String>());
    }
    let merges: String = merges.iter().map(|at| format!(r#"<mergeCell ref="{at}"/>"#)).collect();
    format!("{xml}</sheetData><mergeCells>{merges}</mergeCells>")
}

fn ods(tables: &str) -> Vec<u8> {
    let styles = r##"<style:style style:name="struck"><style:text-properties style:text-line-through-style="solid"/></style:style>
        <style:style style:name="green"><style:table-cell-properties fo:background-color="#00FF00"/></style:style>"##;
    zipped(vec![
        ("mimetype".into(), "application/vnd.oasis.opendocument.spreadsheet".into()),
        ("META-INF/manifest.xml".into(), "<manifest:manifest/>".into()),
        (
            "content.xml".into(),
            format!("<office:document-content>{styles}{tables}</office:document-content>"),
        ),
    ])
}

/// A row is its cells between commas, after any `style!`. A cell that ends in `^` is two rows high.
fn ods_sheet(name: &str, rows: &[&str]) -> String {
    let row = |row: &&str| {
        let (style, row) = row.split_once('!').unwrap_or(("", row));
        let cell = |text: &str| {
            let (height, text) = text.strip_suffix('^').map_or((1, text), |text| (2, text));
            let value = match text.parse::<f64>() {
                Ok(number) => format!(r#"office:value-type="float" office:value="{number}""#),
                Err(_) => r#"office:value-type="string""#.to_owned(),
            };
            format!(
                r#"<table:table-cell table:style-name="{style}" table:number-rows-spanned="{height}" {value}><text:p>{text}</text:p></table:table-cell>"#
            )
        };
        format!(
            "<table:table-row>{}</table:table-row>",
            row.split(',').map(cell).collect::<String>()
        )
    };
    let rows: String = rows.iter().map(row).collect();
    format!(r#"<table:table table:name="{name}">{rows}</table:table>"#)
}

#[test]
fn an_ods_workbook_with_its_sheets_strikes_and_versions() {
    let sheets = [
        ods_sheet(
            "Legend",
            &["Status,Description", "Open,Nobody has looked", "Fixed,It is mended"],
        ),
        ods_sheet("Land", &["Title,Owner", "struck!Cargo &amp; oil,Ana", "Abort,Bo"]),
        ods_sheet("Login", &["Test case ID,Summary,Priority", "1,Log in,high"]),
        ods_sheet("Done", &["Title,Fixed in", "Map,1.10"]),
    ];
    let bugs = check(ods(&sheets.concat()), "+Cargo & oil | Abort | +Map");
    assert_eq!(bugs[2].closing().unwrap().version.as_deref(), Some("1.10"));

    let vast = ods_sheet("Bugs", &["Title"])
        .replace("<table:table-row>", r#"<table:table-row table:number-rows-repeated="1000000">"#)
        .replace("table:style-name", r#"table:number-columns-repeated="16000" table:style-name"#);
    asks(ods(&vast), "over the limit");
}

#[test]
fn a_merged_status_holds_for_each_row_and_a_merged_title_is_one_bug() {
    let rows = ["Status,Title,Steps", "Fixed,Cargo,Load", ",Oil,Burn", "Open,Abort,Fly", ",,Land"];
    let merged = xlsx_sheet(&rows, &["A2:A3", "A4:A5", "B4:B5"]);
    let spanned = [rows[0], "Fixed^,Cargo,Load", rows[2], "Open^,Abort^,Fly", rows[4]];
    for file in [xlsx(&[("Bugs", "visible", merged)]), ods(&ods_sheet("Bugs", &spanned))] {
        let bugs = check(file, "+Cargo | +Oil | Abort");
        assert_eq!(bugs[2].description.as_deref(), Some("Fly\nLand"));
    }
}

#[test]
fn a_hidden_sheet_is_read_only_when_asked_for() {
    for state in ["hidden", "veryHidden"] {
        let sheet = |title| xlsx_sheet(&["Title", title], &[]);
        let file = xlsx(&[("Bugs", "visible", sheet("Cargo")), ("Mine", state, sheet("Secret"))]);
        check(&file, "Cargo");
        assert!(is_noted(&Project::new().import(&file), "Hidden sheets were left out: \"Mine\""));
        let named = Options { sheets: vec!["Mine".into(), "Bugs".into()], ..options() };
        assert_eq!(Project::new().import_with(&file, &named).unwrap().open, 2);
    }
}

#[test]
fn a_sheet_of_sentences_is_not_taken_for_bugs_unasked() {
    let text = ods_sheet("Sheet2", &["Abort hangs in port", "Oil is free in winter"]);
    drafts(ods(&text), "Abort hangs in port | Oil is free in winter");
    let file = ods(&(ods_sheet("Sheet1", &["Bug", "Cargo"]) + &text));
    asks(file, "Explain([\"Sheet2\"])");
}

#[test]
fn colours_that_may_be_the_only_status_are_asked_about() {
    let tagged =
        ["Done,Bug", ",Oil is free [Fixed by Kim]", "green!,Cargo is lost", ",Abort hangs"];
    asks(ods(&ods_sheet("Bugs", &tagged)), "Column(Status, Some(\"(colour)\"))");

    let file = ods(&ods_sheet("Bugs", &["Title,Owner", "green!Cargo,Ana", "Abort,Bo"]));
    asks(&file, "Column(Status, Some(\"(colour)\"))");
    let columns = vec![(Field::Status, "(colour)".into())];
    let statuses = vec![("#00ff00".into(), Meaning::Closed(None))];
    let summary =
        Project::new().import_with(&file, &Options { columns, statuses, ..options() }).unwrap();
    assert_eq!((summary.open, summary.closed), (1, 1));
}
