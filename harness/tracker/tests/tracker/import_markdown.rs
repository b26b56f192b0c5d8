//! Lists kept in Markdown.

use quiver_tracker::*;

use crate::import_by_hand::{asks, check};
use crate::support::*;

#[test]
fn bullets_are_closed_by_a_box_a_strike_a_tag_or_their_section() {
    for list in [
        "##Fixed\n-Cargo is lost\n##Open\n•\u{a0}Abort hangs\n",
        "# Bugs\nCargo is lost\nStatus: fixed\n\nAbort hangs\n- Workaround: wait\n",
        "## Naval bugs\n### High priority\n1: Cargo is lost (done)\n### Low priority\n1: Abort hangs\n",
        "1. Cargo is lost\n  - **Status** Fixed\n2. Abort hangs\n  - At sea\n",
        "- [x] Cargo is lost\n- [ ] Abort hangs\n",
        "* ~~Cargo is lost~~ by the new loader, which took a long while\n* Abort hangs\n",
        "# Bugs\n1. <del>Cargo is lost</del>\n2. Abort hangs\n",
        "- Cargo is lost (fixed in 1.2)\n- Abort hangs\n",
        "- Cargo is lost\n  - Fixed in 1.2\n- Abort hangs\n  - Workaround: wait\n",
        "- Cargo is lost\n  - **Status:** done\n- Abort hangs\n",
        "**Fixed:**\n- Cargo is lost\n\nOpen:\n- Abort hangs\n",
        "- Fixed\n  - Cargo is lost\n- Naval\n  - Abort hangs\n",
        "<!-- Keep it short -->\n## ✅ Recently fixed bugs (1)\n- Cargo is lost\n## Naval\n- Abort hangs\n",
        "# Game\n## Fixed\n- Cargo is lost\n## Bugs\n- Abort hangs\n## TODO\n- Music\n## Thanks\nTo all who played.\n",
    ] {
        check(list, "+Cargo is lost | Abort hangs");
    }
    check(
        "## Open\nNone.\n<details><summary><b>Fixed</b></summary>\n\n- Undo keeps <hex>\n\n</details>\n",
        "+Undo keeps <hex>",
    );
    check("# To do\n- Abort hangs\n# Done\n- Cargo\n", "Abort hangs | +Cargo");
}

#[test]
fn a_heading_for_each_bug() {
    for list in [
        "# Bugs\n## Cargo is lost\n**Status:** Fixed\n## Abort hangs\n**Status:** Open\n",
        "# Bugs\n## ~~Cargo is lost~~\nIn port.\n## Abort hangs\nAt sea.\n",
        "# Bugs\n## Cargo is lost\n**Status** Fixed\n## Abort hangs\n**Status** Open\n## Music\n**Status** Enhancement\n",
        "# Bugs\n## [FIXED] Cargo is lost\nIn port.\n## Abort hangs\nAt sea.\n",
        "## 1. Cargo is lost\n### Steps\n1. Sail\n2. Land\n### Status\nResolved\n## 2. Abort hangs\n### Steps\n1. Fly\n",
        "## Bug 1\n| Field | Value |\n|--|--|\n| Title | Cargo is lost |\n| Status | Fixed |\n## Bug 2\nAbort hangs\n",
        "# Report\n- Tested on a laptop\n## Summary\n| Id | Bug | Status |\n|--|--|--|\n| B-1 | Cargo | Fixed |\n| B-2 | Abort | Open |\n\
         ## B-1: Cargo is lost\n- In port\n## B-2: Abort hangs\n- At sea\n## Thoughts\n- Test more\n",
    ] {
        check(list, "+Cargo is lost | Abort hangs");
    }
}

#[test]
fn a_bugs_section_gives_its_facts() {
    let file = "# Bugs\n## Naval movement\n### WAR-007 - Cargo is lost\nSeverity: high | Reported: 2024-03-01\n\n\
                Status: Fixed in 1.10 on 2024-04-02\n\n```\nStatus: 500\n```\n";
    let bug = check(file, "+Cargo is lost").remove(0);
    assert_eq!((bug.reported, bug.closed_on()), (on("2024-03-01"), on("2024-04-02")));
    assert_eq!(
        (bug.severity, bug.phase.as_deref()),
        (Some(Severity::High), Some("naval-movement"))
    );
    assert_eq!(bug.closing().unwrap().version.as_deref(), Some("1.10"));
    assert_eq!(bug.source.unwrap().id, "WAR-007");
    assert!(bug.description.unwrap().contains("Status: 500"));
}

#[test]
fn tables_beside_legends_and_totals() {
    let file = "# Bugs\n| Status | Description |\n|--|--|\n| Open | Not yet looked at |\n| Fixed | It is mended |\n\n\
                ## Land\n| Bug | By |\n|--|--|\n| ~~Cargo~~ | Ana |\n| Abort | Bo |\n\n## Totals\n| Area | Count |\n|--|--|\n| Land | 2 |\n";
    check(file, "+Cargo | Abort");
}

#[test]
fn a_long_heading_over_bullets_follows_its_neighbours() {
    check(
        "## Things that happen at sea\n- Cargo\n- Abort\n## Land\n- Oil\n",
        "Cargo | Abort | Oil",
    );
    check(
        "## Cargo is lost at sea\n- Always\n## Abort hangs in port\n- Seldom\n",
        "Cargo is lost at sea | Abort hangs in port",
    );
}

#[test]
fn short_headings_and_empty_sections() {
    check(
        "# Bugs\n# Cargo is lost at sea\n- Always\n# Abort hangs in port\n- Seldom\n",
        "Cargo is lost at sea | Abort hangs in port",
    );
    check("## Sea\n### ✅ FIXED: Wrong scale\n**Status**: Fixed\n", "+Wrong scale");
    check("## PS4\n- None at the moment\n## PS5\n- Cargo\n- Abort\n", "Cargo | Abort");
    check("# Bugs\n- Cargo\n\nAdd more in this format:\n- What goes wrong\n", "Cargo");
}

#[test]
fn what_cannot_be_told_is_asked() {
    asks("## General\n- Cargo\n## Bugs\n- Abort\n", "--status \"General=MEANING\"");
    asks("# Bugs\n\nPlease send them by post.\n", "give each bug a bullet");
    asks(
        "# Bugs\n## Things we fixed last week\n- Cargo\n",
        "--status \"Things we fixed last week=MEANING\"",
    );
    asks("# Bugs\n## Cargo is lost\n**Fix:** unload it\n", "--column \"fix=Fix\"");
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
}

#[test]
fn legends_and_tables_of_contents_are_not_bugs() {
    for list in [
        "# Bugs\n## Priority levels\n- High: mend it today\n- Low: mend it some day\n## Sea\n- Cargo is lost\n",
        "# Bugs\n## Key\n- 🔴 High priority: today\n- 🔵 Low priority: some day\n### Cargo is lost\nStatus: open\n",
        "# Bugs\n## Parts of the game\n1. [Sea](#sea)\n2. [Others](#other)\n## Sea\n- Cargo is lost\n",
    ] {
        check(list, "Cargo is lost");
    }
    check("## Sea\n- High: Cargo\n- Low: Abort\n", "High: Cargo | Low: Abort");
    check("## Sea\n- [Cargo](#cargo) is lost\n- [Abort](abort.md)\n", "Cargo is lost | Abort");
}

#[test]
fn the_parts_of_a_report_need_not_be_indented() {
    check(
        "# Bugs\n## Cargo\n- Issue: it is lost at sea\n- Root cause: the hold is never saved\n",
        "Cargo",
    );
    check(
        "- Cargo is lost\n- Status: fixed\n- Abort hangs\n- Workaround: save the game first\n- Files: saves are far too large\n",
        "+Cargo is lost | Abort hangs | Files: saves are far too large",
    );
}

#[test]
fn a_heading_may_be_only_a_number_or_start_like_a_status() {
    let list = "## Open\n### 240613_02\nAbort hangs\n## Fixed\n### 240612_01\nCargo is lost\n- fixed at last\n";
    let bugs = check(list, "Abort hangs | +Cargo is lost");
    assert_eq!(bugs[0].source.as_ref().unwrap().id, "240613_02");
    check("## 2024\nA bad year.\n- Cargo\n- Abort\n", "Cargo | Abort");

    let list = "# Bugs\n## Fixed version text is cut off\nOn a phone.\n## Cargo is lost at sea\nAlways.\n## Abort hangs in port\nSeldom.\n";
    check(list, "Fixed version text is cut off | Cargo is lost at sea | Abort hangs in port");
}

#[test]
fn code_in_a_description_stays_as_it_was_typed() {
    let bugs = check("# Bugs\n## B-1: Cargo\n```\n-old\n-- a comment\n```\n", "Cargo");
    assert_eq!(bugs[0].description.as_deref(), Some("```\n-old\n-- a comment\n```"));
}

#[test]
fn a_long_report_is_one_bug_and_an_empty_group_is_none() {
    check(
        "# Bugs\n## Cargo is lost\nStatus: open\n### What we tried\n- ✅ Saves\n### Likely cause\n- Rain\n### Ports seen\n- Brest\n",
        "Cargo is lost",
    );
    check(
        "# Bugs\n## Must go before the release\nAll gone.\n## Sea\n### B-1: Cargo\n## Air\n### B-2: Abort\n",
        "Cargo | Abort",
    );
}
