//! Dates as they are spelled, and the order of day and month.

use quiver_tracker::import::{DateOrder, Options};

use crate::support::*;

fn reported(dates: &[&str], order: Option<DateOrder>) -> Result<Vec<String>, String> {
    let project = Project::new();
    let rows = dates.iter().enumerate().map(|(id, date)| format!("{id},Bug {id},\"{date}\"\n"));
    let file = format!("id,title,reported\n{}", rows.collect::<String>());
    let summary = project.import_with(file, &Options { date_order: order, ..options() })?;
    let ledger = project.ledger();
    let date = |id: &_| ledger.get(*id).unwrap().reported.map(String::from).unwrap_or_default();
    Ok(summary.added.iter().map(date).collect())
}

#[test]
fn spellings_that_leave_no_doubt() {
    let spellings = [
        "2023-03-04",
        "2023-03-04T23:59:00Z",
        "2023-03-04T00:12:52Z+0200",
        "2023-03-04 23:12:52.123 -0800",
        "2023/3/4 9:05",
        "2023.03.04",
        "20230304",
        "04/Mar/23 3:31 PM",
        "4-Mar-2023",
        "4th March 2023",
        "March 4, 2023",
        "Sat Mar  4 09:05:00 2023",
        "Sat, 04 Mar 2023 09:05:00 GMT",
        "04/Mär/23 9:54 PM",
        "4 de marzo de 2023",
        "4 марта 2023 г.",
        "04/三月/23 3:31 下午",
        "04/3月/23 3:31 午後",
        "2023年3月4日",
        "44989",
        "44989.75",
        "1677931200",
        "1677931200000000",
    ];
    for (spelling, read) in spellings.iter().zip(reported(&spellings, None).unwrap()) {
        assert_eq!(read, "2023-03-04", "{spelling}");
    }
    let others = ["mar, 28 nov 2023", "01/juil./23", "01/juin/23", "?", "n/a"];
    assert_eq!(
        reported(&others, None).unwrap(),
        ["2023-11-28", "2023-07-01", "2023-06-01", "", ""]
    );
}

#[test]
fn one_plain_date_settles_its_column() {
    assert_eq!(reported(&["8/6/2023 13:47", "13/6/2023"], None).unwrap()[0], "2023-06-08");
    assert_eq!(reported(&["9/12/22", "9/13/22"], None).unwrap()[0], "2022-09-12");
    assert_eq!(reported(&["5/5/2023"], None).unwrap(), ["2023-05-05"]);
    assert_eq!(reported(&["03.04.2024"], None).unwrap(), ["2024-04-03"]);
}

#[test]
fn doubt_is_refused_until_a_flag_settles_it() {
    let refusal = reported(&["03/04/2024"], None).unwrap_err();
    assert!(refusal.contains("line 2") && refusal.contains("[DayFirst, MonthFirst]"));
    assert_eq!(reported(&["03/04/2024"], Some(DateOrder::MonthFirst)).unwrap(), ["2024-03-04"]);
    assert!(reported(&["24-05-01"], None).unwrap_err().contains("YearFirst"));
    assert_eq!(reported(&["24-05-01"], Some(DateOrder::YearFirst)).unwrap(), ["2024-05-01"]);
}

#[test]
fn mixed_orders_and_impossible_days_name_their_lines() {
    let mixed = reported(&["13/04/2024", "04/13/2024"], None).unwrap_err();
    assert!(mixed.starts_with("line 3") && mixed.contains("on line 2"), "{mixed}");
    for text in
        ["2023-02-30", "last week", "March 2023", "12:30", "4294967295/1/1", "1/1/4294967295"]
    {
        assert!(reported(&[text], None).unwrap_err().contains("is not a date"), "{text}");
    }
}
