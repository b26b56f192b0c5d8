//! NC1 to NC4, and AR4.

use super::narrows;
use crate::atlas::{OptionalRule, Side};
use crate::fixture::{Position, Table, id};
use crate::game::{Action, Caller, Status};
use crate::naval::combat::{self, NavalCombat};

/// Ardia seeks battle in north-sound.
fn fighting(position: Position, rolls: &[i64]) -> Table {
    position.rolling(rolls).begin(NavalCombat::new(
        Caller::NavalCombat,
        id("north-sound"),
        Side::Compact,
    ))
}

#[test]
fn nc1_a_round_takes_its_steps_in_order_and_repeats_until_both_searches_fail() {
    let position = narrows()
        .put("ard-ca1 ard-sub1", "north-sound box 2")
        .put("bel-ca1 bel-ca2", "north-sound box 1")
        .put("ard-nav1", "0302");
    let mut table = position.acting("ardia", Action::Naval).run(combat::begin);
    let round = [
        ("area", "fight sea=north-sound"),
        ("commit-aircraft", "done"),
        ("commit-submarines", "commit-submarines dice=2,6"),
        ("search", "engage box=1"),
        ("surprise", "done"),
        ("type", "choose combat=submarine dice=4,1"),
        ("results", "hit unit=bel-ca1 dice=10"),
        ("abort", "fight-on"),
        ("abort", "fight-on"),
        ("commit-aircraft", "done"),
        ("commit-submarines", "done dice=3,2"),
    ];
    for (subphase, decision) in round {
        assert_eq!(table.phase(), format!("naval-combat/{subphase}"));
        table.play(decision);
    }
    assert_eq!(table.phase(), "finished");
}

#[test]
fn nc1_the_other_side_may_pick_an_area_that_the_phasing_side_left() {
    let position = narrows().put("ard-ca1 bel-ca1", "north-sound box 1");
    let mut table = position.acting("ardia", Action::Naval).run(combat::begin);
    table.play("done");
    assert_eq!((table.decider(), &table.legal()[1][..]), ("belmark", "fight sea=north-sound"));
}

#[test]
fn nc2_boxes_at_or_above_the_roll_find_and_a_lone_finder_picks_the_enemy_boxes() {
    let position = narrows()
        .put("ard-ca1", "north-sound box 3")
        .put("ard-ca2", "north-sound box 2")
        .put("bel-ca1", "north-sound box 1")
        .put("bel-trs1", "north-sound box 0");
    let mut table = fighting(position, &[3, 2]);
    table.refuses("done", "NC2").play("engage box=0; done");
    let engaged = table.state("/stack/0/naval-combat/round/engaged");
    assert_eq!(engaged, serde_json::json!(["ard-ca1", "bel-trs1"]));
}

/// Box 4 against box 1, with rolls of 1 each, gives Ardia 3 points. A roll of 2 by Belmark gives 4.
fn surprising(belmark_rolls: i64) -> Table {
    let position =
        narrows().put("ard-ca1", "north-sound box 4").put("bel-trs1 bel-trs2", "north-sound box 1");
    fighting(position, &[1, belmark_rolls])
}

#[test]
fn nc3_the_better_box_and_roll_give_points_and_four_avoid_combat() {
    surprising(1).refuses("spend on=avoid", "NC3");
    let mut table = surprising(2);
    table.play("engage box=1; spend on=avoid");
    assert_eq!(table.phase(), "naval-combat/abort");
}

#[test]
fn nc3_points_shift_fire_and_pick_targets() {
    // A cruiser's 3 and a roll of 1 miss. One shift of 3 makes the 7 of a hit.
    assert_eq!(surprising(1).play("done dice=1").phase(), "naval-combat/abort");
    let mut table = surprising(1);
    table.play("spend on=raise-fire; done dice=1");
    assert_eq!((table.phase(), table.decider()), ("naval-combat/results", "belmark"));
    let mut table = surprising(1);
    table.play("spend on=raise-fire; spend on=pick-target dice=1");
    assert_eq!((table.phase(), table.decider()), ("naval-combat/results", "ardia"));
}

#[test]
fn nc3_points_take_the_choice_of_type_from_the_active_side() {
    let position =
        narrows().put("ard-ca1", "north-sound box 1").put("bel-ca1 bel-ftr1", "north-sound box 4");
    let mut table = fighting(position, &[1, 1]);
    table.play("spend on=choose-type");
    assert_eq!((table.phase(), table.decider()), ("naval-combat/type", "belmark"));
}

#[test]
fn nc4_a_hit_destroys_damages_or_aborts() {
    // A transport's defence is 3: up to 3 aborts, 4 to 6 damages, and 7 destroys.
    for (roll, ship, cargo) in [
        (3, "0603", "0603"),
        (4, "repair", "0603"),
        (6, "repair", "0603"),
        (7, "destroyed", "destroyed"),
    ] {
        let position = narrows()
            .put("ard-bb1 bel-trs1", "north-sound box 1")
            .put("bel-inf1", "aboard bel-trs1");
        let mut table = fighting(position, &[1, 1, 1, roll]);
        table.play("fight-on");
        if ship != "destroyed" {
            assert_eq!(table.phase(), "naval-abort/course");
            table.play("sail to=0603");
        }
        assert_eq!(
            [table.place("bel-trs1"), table.place("bel-inf1")],
            [ship, cargo],
            "a roll of {roll}"
        );
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Plane {
    LandBased,
    OnCarrier,
    Temporary,
}

impl Plane {
    const ALL: [Self; 3] = [Self::LandBased, Self::OnCarrier, Self::Temporary];

    /// This plane and a cruiser meet `enemy`, with the type of combat still to choose.
    fn against(self, enemy: &str) -> Table {
        let position =
            narrows().put(enemy, "north-sound box 1").put("ard-ca1", "north-sound box 1");
        let position = match self {
            Self::LandBased => position.put("ard-nav1", "north-sound box 1"),
            Self::OnCarrier => {
                position.put("ard-cv2", "north-sound box 1").put("ard-cvp1", "aboard ard-cv2")
            }
            Self::Temporary => {
                position.put("ard-cv2", "north-sound box 1").without(OptionalRule::CarrierPlanes)
            }
        };
        fighting(position, &[1, 1])
    }

    /// Its air-to-air factor, less the 5 of the fighter that it meets.
    fn edge(self) -> i32 {
        if self == Self::OnCarrier { 3 - 5 } else { 2 - 5 }
    }

    #[track_caller]
    fn is_back_unchanged(self, table: &Table, cause: &str) {
        let (unit, place, column) = match self {
            Self::LandBased => ("ard-nav1", "north-sound box 1", "land-based"),
            Self::OnCarrier => ("ard-cvp1", "aboard ard-cv2", "carrier-plane"),
            Self::Temporary => ("ard-cv2", "north-sound box 1", "temporary"),
        };
        assert_eq!(table.place(unit), place, "{self:?}");
        assert!(cause == "side-quits-combat" || !table.is(unit, Status::Disorganised), "{self:?}");
        assert!(table.reached(&format!("leaving/{cause}/{column}")), "{self:?}");
    }
}

#[track_caller]
fn lands_disorganised(table: &mut Table) {
    table.play("land unit=ard-nav1 hex=0302");
    assert!(table.is("ard-nav1", Status::Disorganised));
}

#[test]
fn ar4_an_abort_result_in_air_to_air() {
    for plane in Plane::ALL {
        let mut table = plane.against("bel-ftr1");
        // The fighter's total is 6, an abort. Any strike that follows misses.
        table.play(&format!("choose combat=air dice=1,{},1,1", 6 + plane.edge()));
        match plane {
            Plane::LandBased => lands_disorganised(&mut table),
            _ => plane.is_back_unchanged(&table, "air-to-air-abort"),
        }
    }
}

#[test]
fn ar4_its_side_quits_air_to_air() {
    for plane in [Plane::OnCarrier, Plane::Temporary, Plane::LandBased] {
        // A bomber cannot clear these planes through, so both are left after a round of 1s.
        let mut table = match plane {
            Plane::LandBased => {
                let position = narrows().put("ard-nav1 bel-cv2", "north-sound box 1");
                fighting(position.put("bel-cvp1", "aboard bel-cv2"), &[1, 1])
            }
            _ => plane.against("bel-nav1"),
        };
        table.play("choose combat=air dice=1,1; quit dice=1,1");
        plane.is_back_unchanged(&table, "side-quits-air-to-air");
    }
}

#[test]
fn ar4_only_a_land_based_bomber_is_aborted_by_anti_aircraft_fire() {
    for plane in Plane::ALL {
        let mut table = plane.against("bel-ca1");
        table.play("choose combat=air dice=9,1");
        assert_eq!(table.phase() == "naval-combat/anti-aircraft", plane == Plane::LandBased);
        if plane == Plane::LandBased {
            lands_disorganised(table.play("lose unit=ard-nav1"));
        }
    }
}

#[test]
fn ar4_the_round_ends() {
    for plane in Plane::ALL {
        let mut table = plane.against("bel-trs1");
        table.play("choose combat=air dice=1; fight-on; fight-on dice=6,6");
        plane.is_back_unchanged(&table, "round-ends");
    }
}

#[test]
fn ar4_its_side_quits_the_naval_combat() {
    for plane in Plane::ALL {
        let mut table = plane.against("bel-trs1");
        table.play("choose combat=air dice=1; quit");
        match plane {
            Plane::LandBased => lands_disorganised(&mut table),
            _ => plane.is_back_unchanged(&table, "side-quits-combat"),
        }
        table.play("fight-on; sail to=0302");
        assert!(plane == Plane::LandBased || table.place("ard-cv2") == "0302", "{plane:?}");
    }
}
