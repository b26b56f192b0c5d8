//! The life of a bug, and of a release.

use quiver_tracker::*;

use crate::support::*;

#[test]
fn reopening_keeps_the_date_first_reported_and_the_order_of_one_day() {
    let project = Project::new();
    let id = project.open("Cargo stays aboard", "2011-01-05");
    for _ in 0..6 {
        project.fix(id, "2011-03-01");
        assert!(!project.bug(id).is_open());
        project.change(|writer| writer.reopen(id, None, on("2011-03-01")));
        assert!(project.bug(id).is_open());
    }
    assert_eq!(project.bug(id).reported, on("2011-01-05"));
    assert_eq!(project.bug(id).status_changes.len(), 12);
}

#[test]
fn repeating_a_change_adds_no_file() {
    let project = Project::new();
    let id = project.open("Cargo stays aboard", "2011-01-05");
    for _ in 0..2 {
        project.change(|writer| writer.edit(id, Details::titled("Cargo is lost")));
        project
            .change(|writer| writer.link(id, crate::support::link("war/cargo", failure("5c1e"))));
        project.change(|writer| writer.add_release("8.00.02", on("2011-03-03")));
        project.fix(id, "2011-03-01");
        assert_eq!(project.files().len(), 5);
    }
}

#[test]
fn impossible_changes_are_refused() {
    let project = Project::new();
    let id = project.open("Cargo stays aboard", "2011-01-05");
    let wont_fix = || Closing::new(Resolution::WontFix);
    assert!(project.refusal(|w| w.close(id, wont_fix(), on("2011-01-04"))).contains("2011-01-05"));
    assert!(project.refusal(|w| w.open(Details::titled(" "))).contains("needs a title"));
    assert!(project.refusal(|w| w.duplicate(id, id)).contains("itself"));
    project.fix(id, "2011-02-01");
    assert!(project.refusal(|w| w.close(id, wont_fix(), None)).contains("already closed"));
    assert!(project.refusal(|w| w.reopen(id, None, on("2011-01-31"))).contains("was closed"));
}

#[test]
fn an_original_gains_the_earliest_date_and_the_cases_of_its_duplicates() {
    let project = Project::new();
    let [first, second, third] =
        ["2009-01-01", "2010-01-01", "2011-01-01"].map(|date| project.open("Lost", date));
    project.change(|writer| writer.link(first, crate::support::link("war/cargo", failure("5c1e"))));
    project.change(|writer| writer.duplicate(first, second));
    project.change(|writer| writer.duplicate(second, third));

    let ledger = project.ledger();
    assert_eq!(ledger.get(third).unwrap().reported, on("2009-01-01"));
    let holders: Vec<_> = ledger.by_case()["war/cargo"].iter().map(|(bug, _)| bug.id).collect();
    assert_eq!(holders, [third]);
    assert!(project.refusal(|writer| writer.duplicate(third, first)).contains("itself"));

    project.change(|writer| writer.unlink(third, "war/cargo"));
    assert!(project.ledger().by_case().is_empty());
    project.change(|writer| writer.reopen(first, None, None));
    assert_eq!(project.bug(third).reported, on("2010-01-01"));
}

#[test]
fn a_fix_belongs_to_the_next_release_even_on_the_day_of_one() {
    let project = Project::new();
    let [before, after] = ["Before", "After"].map(|title| project.open(title, "2011-01-01"));
    let fixed_in = |id| project.ledger().fixed_in(&project.bug(id)).map(str::to_owned);
    project.fix(before, "2011-03-03");
    project.change(|writer| writer.add_release("9", on("2011-03-03")));
    project.fix(after, "2011-03-03");
    assert_eq!((fixed_in(before).as_deref(), fixed_in(after)), (Some("9"), None));

    project.change(|writer| writer.add_release("10", on("2011-03-03")));
    assert_eq!(fixed_in(after).as_deref(), Some("10"));
    assert!(project.refusal(|w| w.add_release("9", on("2011-03-04"))).contains("already released"));
}

#[test]
fn a_bug_is_found_by_a_prefix_unless_that_is_ambiguous() {
    let project = Project::new();
    let ids: Vec<BugId> =
        project.change(|writer| (0..23).map(|_| writer.open(Details::titled("Lost"))).collect());
    let ledger = project.ledger();
    assert_eq!(ledger.find(&ids[0].as_str()[..7].to_uppercase()).unwrap().id, ids[0]);
    // There are only 22 initials.
    let mut by_initial = ids.iter().map(|id| ledger.find(&id.as_str()[..1]));
    assert!(by_initial.any(|found| matches!(found, Err(Error::Ambiguous { .. }))));
    assert!(matches!(ledger.find(""), Err(Error::NoSuchBug(_))));
}
