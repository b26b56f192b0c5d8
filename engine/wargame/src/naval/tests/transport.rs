//! TR1 to TR3.

use super::{moving, narrows};
use crate::air::rebase::AirRebase;
use crate::atlas::OptionalRule;
use crate::fixture::{Position, id};
use crate::game::Action;
use crate::naval::transport::may_carry;
use crate::naval::unload::Unload;
use crate::sequence::placement;

/// Whether the ship can take the last of these units with the others aboard.
fn carries(position: Position, ship: &str, cargo: &str) -> bool {
    let (aboard, last) = cargo.rsplit_once(' ').unwrap_or(("", cargo));
    let game = position.put(aboard, &format!("aboard {ship}")).game;
    may_carry(&game, game.unit(id(ship)), game.unit(id(last))).is_ok()
}

#[test]
fn tr1_the_table_holds() {
    let table = [
        ("ard-trs1", "ard-div1 ard-mot1", true),
        ("ard-trs1", "ard-cvp1 ard-bomb1", true),
        ("ard-trs1", "ard-div1 ard-div2 ard-mot1", false),
        ("ard-trs1", "ard-vw1", true),
        ("ard-trs1", "ard-sup1", true),
        ("ard-trs1", "ard-ftr1", true),
        ("ard-trs1", "ard-arm1", true),
        ("ard-trs1", "ard-arm1 ard-div1", false),
        ("ard-lnr1", "ard-inf1", true),
        ("ard-lnr1", "ard-arm1", false),
        ("ard-amph1", "ard-div1 ard-div2", true),
        ("ard-amph1", "ard-inf1 ard-div1", false),
        ("ard-ca1", "ard-div1", true),
        ("ard-ca1", "ard-mot1", false),
        ("ard-ca1", "ard-div1 ard-div2", false),
        ("ard-sub1", "ard-div1", false),
        // The first carrier is of class 3 and the second of class 2. Only ard-cvp2 is of class 2.
        ("ard-cv1", "ard-cvp1 ard-cvp2", true),
        ("ard-cv2", "ard-cvp1 ard-cvp2", false),
        ("ard-cv1", "ard-cvp1 ard-cvp3 ard-cvp4", false),
        ("ard-cv1", "ard-ftr1", false),
    ];
    for (ship, cargo, expected) in table {
        assert_eq!(carries(narrows(), ship, cargo), expected, "{ship} with {cargo}");
    }
    assert!(!carries(narrows().without(OptionalRule::WarshipTransport), "ard-ca1", "ard-div1"));
}

#[test]
fn tr1_an_overload_is_refused_by_name() {
    let mut table =
        moving(narrows().put("ard-trs1 ard-div1 ard-div2 ard-inf1", "0101"), Action::Naval);
    table.play("pick unit=ard-trs1; load unit=ard-div1 onto=ard-trs1");
    table.refuses("load unit=ard-inf1 onto=ard-trs1", "TR1");
}

#[test]
fn tr2_all_cargo_comes_off_in_port_but_planes_on_carriers() {
    let position = narrows()
        .put("ard-trs1 ard-cv1", "west-reach box 0")
        .put("ard-div1 ard-cvp1", "aboard ard-trs1")
        .put("ard-cvp2", "aboard ard-cv1");
    let mut table = moving(position, Action::Naval);
    table.play("pick unit=ard-trs1; pick unit=ard-cv1; sail to=0101");
    let places = ["ard-div1", "ard-cvp1", "ard-cvp2"].map(|unit| table.place(unit));
    assert_eq!(places, ["0101", "0101", "aboard ard-cv1"]);
}

#[test]
fn tr3_planes_board_as_reinforcements_and_leave_in_the_remove_air_subphase() {
    let position = narrows().put("ard-cv1", "0302").put("ard-cvp1", "production 1931/5");
    let mut table = position.run(placement::reinforce);
    table.play("board unit=ard-cvp1 carrier=ard-cv1");
    assert_eq!(table.phase(), "reinforcement/remove-air");
    assert_eq!(table.play("remove unit=ard-cvp1").place("ard-cvp1"), "0302");
}

#[test]
fn tr3_planes_board_and_leave_in_air_rebase() {
    let position = narrows()
        .put("ard-cv1", "north-sound box 1")
        .put("ard-cvp1", "0404")
        .put("ard-cvp2", "aboard ard-cv1");
    let mut table = position.acting("ardia", Action::Air).begin(AirRebase::new(id("ardia")));
    table.play("pick unit=ard-cvp2; land unit=ard-cvp2 hex=0302");
    table.play("pick unit=ard-cvp1; board unit=ard-cvp1 carrier=ard-cv1");
    assert_eq!(["ard-cvp1", "ard-cvp2"].map(|unit| table.place(unit)), ["aboard ard-cv1", "0302"]);
}

#[test]
fn tr3_planes_neither_board_in_a_naval_move_nor_leave_by_unloading() {
    let mut table = moving(narrows().put("ard-cv1 ard-trs1 ard-cvp1", "0101"), Action::Naval);
    table
        .play("pick unit=ard-cv1; pick unit=ard-trs1")
        .refuses("load unit=ard-cvp1 onto=ard-cv1", "TR3");

    let position = narrows()
        .put("ard-cv1 ard-trs1", "north-sound box 0")
        .put("ard-cvp1", "aboard ard-cv1")
        .put("ard-inf1", "aboard ard-trs1");
    let mut table = position.acting("ardia", Action::Land).begin(Unload::new(id("ardia")));
    assert_eq!(table.legal(), ["done", "pick unit=ard-inf1"]);
    assert_eq!(
        table.play("pick unit=ard-inf1; unload unit=ard-inf1 hex=0402").place("ard-inf1"),
        "0402"
    );
}
