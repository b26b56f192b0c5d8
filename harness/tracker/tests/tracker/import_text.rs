//! Lists kept in Markdown or plain text: bullets import, and anything else gives a draft.

use quiver_tracker::import::Options;
use quiver_tracker::*;

use crate::import_by_hand::{asks, check, drafts};
use crate::support::*;

#[test]
fn bullets_are_closed_by_a_box_a_strike_a_tag_or_their_section() {
    for list in [
        "##Fixed\n-Cargo is lost\n##Open\n•\u{a0}Abort hangs\n",
        "## Naval bugs\n### High priority\n1: Cargo is lost (done)\n### Low priority\n1: Abort hangs\n",
        "1. Cargo is lost\n  - **Status:** Fixed\n2. Abort hangs\n  - Severity: low\n",
        "- [x] Cargo is lost\n- [ ] Abort hangs\n",
        "* ~~Cargo is lost~~ by the new loader, which took a long while\n* Abort hangs\n",
        "# Bugs\n1. <del>Cargo is lost</del>\n2. Abort hangs\n",
        "- Cargo is lost (fixed in 1.2)\n- Abort hangs\n",
        "- Cargo is lost :white_check_mark:\n- Abort hangs\n",
        "- Cargo is lost\n  - Fixed in 1.2\n- Abort hangs\n  - Workaround: wait\n",
        "**Fixed:**\n- Cargo is lost\n\nOpen:\n- Abort hangs\n",
        "- Fixed\n  - Cargo is lost\n- Naval combat\n  - Abort hangs\n",
        "<!-- Keep it short -->\n## ✅ Recently fixed bugs (1)\n- Cargo is lost\n## Naval\n- Abort hangs\n",
        "# Game\n## Fixed\n- Cargo is lost\n## Bugs\n- Abort hangs\n## TODO\n- Music\n## Thanks\nTo all who played.\n",
        "# Bugs\nThese are all that we know of.\n\n- [x] Cargo is\nlost\n- Abort hangs\n\nSend more by post.\n",
        "<details>\n<summary><b>Fixed</b></summary>\n- Cargo is lost\n</details>\n\n- Abort hangs\n",
        "(x) Cargo is lost\n\n( ) Abort hangs\n",
        "[X] Cargo is lost\n[] Abort hangs\n",
        "-[x] Cargo is lost\n- [] Abort hangs\n",
        "#Fixed\n-- Cargo is lost\n#Open\n– Abort hangs\n",
        "Fixed\n=====\n- Cargo is lost\n\nOpen\n====\n- Abort hangs\n",
        "***********\n* Our bugs *\n***********\n\n== Fixed ==\n- Cargo is lost\n\n--- Open ---\n- Abort hangs\n",
    ] {
        check(list, "+Cargo is lost | Abort hangs");
    }
    check("# To do\n- Undo keeps <hex>\n# Done\n- Cargo\n", "Undo keeps <hex> | +Cargo");
}

#[test]
fn what_is_indented_under_a_bullet_describes_it() {
    let file = "## Naval movement\n- WAR-007 - Cargo is lost\n  Severity: high | Reported: 2024-03-01\n\n  \
                Status: Fixed in 1.10 on 2024-04-02\n  ```\n  Status: 500\n- old\n  ```\n";
    let bug = check(file, "+Cargo is lost").remove(0);
    assert_eq!((bug.reported, bug.closed_on()), (on("2024-03-01"), on("2024-04-02")));
    assert_eq!(
        (bug.severity, bug.phase.as_deref()),
        (Some(Severity::High), Some("naval-movement"))
    );
    assert_eq!(bug.closing().unwrap().version.as_deref(), Some("1.10"));
    assert_eq!(bug.source.unwrap().id, "WAR-007");
    assert!(bug.description.unwrap().contains("Status: 500\n- old"));
}

#[test]
fn a_section_within_the_fixed_ones_names_their_version() {
    for (name, version) in
        [("v2.4.1 Fixes", "v2.4.1"), ("2.4.1", "2.4.1"), ("Version 2.4.1", "2.4.1")]
    {
        let bugs =
            check(format!("# Game 1.0\n## Fixed (Archive)\n### {name}\n- Cargo\n"), "+Cargo");
        assert_eq!(bugs[0].closing().unwrap().version.as_deref(), Some(version));
    }
}

#[test]
fn tables_beside_legends_and_totals() {
    let file = "# Bugs\n| Status | Description |\n|--|--|\n| Open | Not yet looked at |\n| Fixed | It is mended |\n\n\
                ## Land\n| Bug | By |\n|--|--|\n| ~~Cargo~~ | Ana |\n| `a\\|b` | Bo |\n\n## Totals\n| Area | Count |\n|--|--|\n| Land | 2 |\n";
    check(file, "+Cargo | a|b");
    asks("| Bug | Notes |\n|--|--|\n| Cargo | oil | done |\n", "more cells than headings");
}

#[test]
fn legends_contents_and_empty_sections_are_not_bugs() {
    for list in [
        "# Bugs\n## Priority levels\n- High: mend it today\n- Low: mend it some day\n## Sea\n- Cargo\n",
        "# Bugs\n## Contents\n1. [Sea](#sea)\n## Sea\n- Cargo\n",
        "# Game\n## Known bugs in the naval combat phase\n- Cargo\n",
        "# Bugs\n- [Sea](#sea)\n## Sea\n- Cargo\n",
        "## PS4\n- None at the moment\n## PS5\nNone.\n## PC\n- Cargo\n",
        "# Bugs\n- Cargo\n\nAdd more in this format:\n- What goes wrong\n",
    ] {
        check(list, "Cargo");
    }
}

#[test]
fn a_heading_for_each_bug_gives_a_draft() {
    for list in [
        "# Bugs\n## Cargo is lost\n**Status:** Fixed\n## Abort hangs\n**Status:** Open\n",
        "# Bugs\n## ~~Cargo is lost~~\nIn port.\n## Abort hangs\nAt sea.\n",
        "# Bugs\n## [FIXED] Cargo is lost\n- In port\n## Abort hangs\nAt sea:\n- Always\n- Even then\n\nOr so I hear.\n\nTwice.\n",
        "## 1. Cargo is lost\n### Steps\n1. Sail\n2. Land\n### Status\nResolved\n## 2. Abort hangs\n### Steps\n1. Fly\n",
        "## Fixed\n### B-1: Cargo is lost\n- In port\n## Open\n### B-2: Abort hangs\n- At sea\n",
        "# Bugs\n## Loading a saved game gives errors\n- Open the menu\n- Click on Load\n",
        "## Cargo is lost\n- Status: fixed\n- Cause: rain\n## Abort hangs\n- Cause: none\n",
    ] {
        asks(list, "may be a bug");
    }
    let list = "## Fixed\n### B-1: Cargo is lost\n- In port\n## Open\n### Abort hangs in any port\n- At sea\n";
    let bugs = drafts(list, "+Cargo is lost | Abort hangs in any port");
    assert_eq!(bugs[0].description.as_deref(), Some("- In port"));
}

#[test]
fn free_text_gives_a_draft_with_a_row_for_each_block() {
    for list in [
        "Cargo is lost <done>\nAbort hangs\n",
        "Cargo is lost\n\tFixed in 1.2\n\nAbort hangs\n",
        "# Bugs\nCargo is lost\nStatus: fixed\n\nAbort hangs\n- Workaround: wait\n",
        "- Cargo is lost\n- Status: fixed\n- Abort hangs\n- Workaround: save the game first\n",
        "FIXED\n\nBug 1: Cargo is lost\n\tCause: rain\n\tFix: a roof\n\nOPEN\n\nBug 2: Abort hangs\n",
    ] {
        drafts(list, "+Cargo is lost | Abort hangs");
    }
}

#[test]
fn the_lines_of_a_solution_never_become_bugs() {
    for list in [
        "1. Cargo is lost at sea\nSolution:\n- Count it first\n- Then sail\n2. Abort hangs\n",
        "1. Cargo is lost at sea\n- Count it first\n- Then sail\n2. Abort hangs\n",
        "- Cargo is lost at sea\nCount it first\n- Abort hangs\n",
        "Cargo is lost whenever it rains\n  - Count it first\n  - Then sail\n",
        "Bug 0:\n  Class: Deck\n\tMethod: shuffle()\n\nBug 1:\n  Class: Port\n",
        "## Cargo\n**Steps**\n1. Load it\n2. Sail\n",
        "Cargo is lost whenever it rains\n- Count it first\n- Then sail\n",
        "Cargo is lost.\n\nIdeas:\n- A night map\n",
        "- Naval\n  - Cargo is lost\n  - Abort hangs\n",
    ] {
        asks(list, "\u{feff}title,status");
    }
}

#[test]
fn whether_a_bug_is_closed_is_never_guessed() {
    asks("## General\n- Cargo\n## Bugs\n- Abort\n", "Explain([\"General\"])");
    asks("# Bugs\n## What we fixed\n- Cargo\n", "Explain([\"What we fixed\"])");
    asks("To do:\n- Music\n\nAt sea:\n- Cargo\n", "Explain([\"To do:\"])");
    asks("- [~] Cargo is lost\n- [ ] Abort hangs\n", "Explain([\"[~]\"])");
    asks("- Cargo is lost\n  Fix: unload it\n", "Column(Fix");
    asks("- Cargo is lost, though this may have been fixed\n- Abort hangs\n", "BlankIsOpen");
    check("- Cargo needs to be fixed\n", "Cargo needs to be fixed");

    let list = "- Naval\n  - Cargo is lost\n  - Abort hangs\n";
    let statuses = vec![("Naval".into(), "open".parse().unwrap())];
    let summary = Project::new().import_with(list, &Options { statuses, ..options() });
    assert_eq!(summary.unwrap().open, 2);
}

#[test]
fn a_bug_that_is_ticked_or_moved_stays_one_bug() {
    let project = Project::new();
    project.import("# Bugs\n- Cargo is lost\n- Abort hangs\n- Oil is free\n");
    let summary = project
        .import("# Bugs\n- [x] Oil is free\n- Abort hangs - FIXED\n## Fixed\n- Cargo is lost\n");
    assert_eq!((summary.added.len(), summary.updated.len(), summary.closed), (0, 3, 3));
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    check(format!("- Cargo is lost\n  {}at sea\n", "- ".repeat(20_000)), "Cargo is lost");
    let stairs: String = (0..500).map(|depth| format!("{}- Open\n", "  ".repeat(depth))).collect();
    assert_eq!(Project::new().import(stairs).added.len(), 1);
}
