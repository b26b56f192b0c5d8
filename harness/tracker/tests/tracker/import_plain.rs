//! Lists typed into a text file, in no format at all.

use quiver_tracker::import::Options;

use crate::import_by_hand::{asks, check};
use crate::support::*;

#[test]
fn bullets_and_boxes_of_ones_own() {
    for list in [
        "(x) Cargo is lost\n\n( ) Abort hangs\n",
        "[X] Cargo is lost\n[] Abort hangs\n",
        "-[x] Cargo is lost\n- [] Abort hangs\n",
        "#Fixed\n-- Cargo is lost\n#Open\n– Abort hangs\n",
        "***********\n* Our bugs *\n***********\n\n== Fixed ==\n- Cargo is lost\n\n--- Open ---\n- Abort hangs\n",
        "*fixed* Cargo is lost\nAbort hangs\n",
        "Cargo is lost <done>\nAbort hangs\n",
    ] {
        check(list, "+Cargo is lost | Abort hangs");
    }
}

#[test]
fn a_bug_may_run_over_several_lines() {
    let wrapped = "Cargo that is loaded in a frozen port during the winter turn\nis lost\nAbort hangs at sea\n";
    check(
        wrapped,
        "Cargo that is loaded in a frozen port during the winter turn is lost | Abort hangs at sea",
    );
    for list in [
        "Cargo is lost at sea\n\tWhenever it rains\n\nAbort hangs in port\n",
        "@Convoys\nCargo is lost at sea\n  Whenever it rains\n\n[Air]\nAbort hangs in port\n",
        "Bug:\nCargo is lost at sea\nWhenever it rains\n\nBug:\nAbort hangs in port\nWorkaround:\nSave first\n",
    ] {
        let bugs = check(list, "Cargo is lost at sea | Abort hangs in port");
        assert!(bugs[0].description.as_ref().unwrap().ends_with("\nWhenever it rains"));
    }
    check(
        "Cargo is lost at sea\n  Fixed in 1.2\nAbort hangs in port\n",
        "+Cargo is lost at sea | Abort hangs in port",
    );
}

#[test]
fn a_number_begins_a_bug_that_lasts_until_the_next() {
    check(
        "#2\n\nCargo is lost\n- in any port\n\n#3\n\nOil is free\n\nFIXED\n\n#1\n\nAbort hangs\n",
        "Cargo is lost | Oil is free | +Abort hangs",
    );
    let list =
        "1. Cargo is lost\nsolution: count it first\n2) Oil is free\nFixed:\n3. Abort hangs\n";
    let summary = Project::new().import(list);
    assert_eq!((summary.open, summary.closed), (2, 1));
}

#[test]
fn a_wrapped_paragraph_is_one_bug_wherever_its_lines_end() {
    let list = "Cargo that is loaded in a frozen port during the winter turn is\n\
                lost as soon as the thaw comes, and does not go back to a pool.\n\
                Nobody has seen this in summer.\n\n\
                Abort hangs when the only port in range has just been taken by\n\
                the enemy.\nOil is free in winter\n";
    assert_eq!(Project::new().import(list).open, 3);
    let summary =
        Project::new().import(format!("{list}\n-- Not Bugs --\n\nShips sail backwards\n"));
    assert_eq!((summary.open, summary.closed), (3, 1));
}

#[test]
fn steps_in_rows_of_their_own_are_not_bugs() {
    let list = "Case,Status,Steps to reproduce,Severity\nA,Open,1. Load the cargo,High\n\
                ,,2. Sail it to any port,\n,,3. Look in the hold again,\n\
                B,Open,1. Abort a raid,Low\n";
    assert_eq!(Project::new().import(list).open, 2);
}

#[test]
fn lines_that_only_look_like_more_of_a_bug_stay_bugs() {
    for list in [
        "Known bugs of the game\n  Cargo is lost\n  Abort hangs at sea\n",
        "Naval combat:\n\tCargo is lost\n\tAbort hangs at sea\n",
        "   Cargo is lost at sea\n   Abort hangs at sea\n",
        "cargo that is loaded in a frozen port during the winter turn is lost\nabort hangs at sea\n",
    ] {
        assert_eq!(Project::new().import(list).open, 2, "{list}");
    }
}

#[test]
fn a_long_line_that_starts_with_a_status_divides_nothing() {
    let list = "Abort hangs in any port\nFixed, I hope, the cargo that was lost on each and every crossing\nOil is free\n";
    let summary = Project::new().import(list);
    assert_eq!((summary.open, summary.closed), (3, 0));
}

#[test]
fn a_part_that_may_hold_wishes_is_asked_about() {
    let list = "Cargo is lost at sea\n\nTerrain features:\n\tRivers give no cover\n";
    asks(list, "--status \"Terrain features:=MEANING\"");
    for (meaning, open) in [("open", 2), ("skip", 1)] {
        let statuses = vec![("Terrain features:".into(), meaning.parse().unwrap())];
        let summary = Project::new().import_with(list, &Options { statuses, ..options() });
        assert_eq!(summary.unwrap().open, open);
    }
    check("Cargo is lost at sea\n\nQoL features:\n\tAdd a night map\n", "Cargo is lost at sea");
}

#[test]
fn a_word_far_down_the_list_is_not_its_heading() {
    let bugs = "Cargo is lost at sea\nAbort hangs in any port\nOil is free in winter\n";
    for list in [
        format!("{bugs}\n/\\_/\\ | Bugs |\n(o.o) |------|\n"),
        format!("{bugs}\nNotes\n"),
        format!("Note: all from the last build\n{bugs}"),
    ] {
        assert_eq!(Project::new().import(&list).open, 3, "{list}");
    }
    check(
        "What we know of so far.\n\n--Cargo is lost\n\n--Abort hangs\n",
        "Cargo is lost | Abort hangs",
    );
}
