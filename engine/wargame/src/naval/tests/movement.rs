//! NM1 to NM5, NM9, NM10, NM12 and GE3: moves that no enemy meets.

use super::{moving, narrows};
use crate::atlas::Atlas;
use crate::fixture::{Position, Table, id};
use crate::game::{Action, Activity, Place, Status};
use crate::naval::movement::NavalMovement;
use crate::naval::return_to_base;
use crate::naval::situation::Situation;
use crate::naval::voyage::Voyage;
use crate::sequence::overstack::Overstack;

fn forced(position: Position, situation: Situation, ships: &str) -> Table {
    let ships: Vec<_> = ships.split(' ').map(id).collect();
    position.run(|play| Voyage::force(play, situation, &ships, None))
}

#[test]
fn nm1_a1_loads_at_the_start_in_passing_and_from_a_coast_and_ends_at_sea() {
    let position = narrows()
        .put("ard-trs1 ard-lnr1 ard-div1", "0101")
        .put("ard-div2", "0302")
        .put("ard-inf1", "0402");
    let mut table = moving(position, Action::Naval);
    table.play("pick unit=ard-trs1; pick unit=ard-lnr1; load unit=ard-div1 onto=ard-trs1");
    table.play("steer to=west-reach; steer to=0302; load unit=ard-div2 onto=ard-trs1; continue");
    table.play("sail to=north-sound; stop box=1; load unit=ard-inf1 onto=ard-lnr1");
    assert_eq!(table.place("ard-trs1"), "north-sound box 1");
    assert_eq!(table.place("ard-div1"), "aboard ard-trs1");
    assert_eq!(table.place("ard-div2"), "aboard ard-trs1");
    assert_eq!(table.place("ard-inf1"), "aboard ard-lnr1");
}

#[test]
fn nm1_a2_loads_and_drops_off_in_port_and_cannot_end_at_sea() {
    let position = narrows().put("ard-trs1 ard-ca1", "north-sound box 0").put("ard-inf1", "0302");
    let mut table = moving(position, Action::Naval);
    table.play("pick unit=ard-trs1; pick unit=ard-ca1");
    table.refuses("sail to=west-reach", "NM1").refuses("drop-off unit=ard-ca1", "NM1");
    table.play("steer to=0302; load unit=ard-inf1 onto=ard-trs1; drop-off unit=ard-ca1; continue");
    table.play("steer to=west-reach").refuses("stop box=0", "NM1").play("sail to=0101");
    assert_eq!(["ard-ca1", "ard-inf1"].map(|unit| table.place(unit)), ["0302", "0101"]);
}

#[test]
fn nm1_a3_goes_only_down_loads_from_a_coast_and_is_not_intercepted() {
    let position = narrows().put("ard-trs1 bel-ca1", "north-sound box 2").put("ard-inf1", "0402");
    let mut table = moving(position, Action::Naval);
    table.play("pick unit=ard-trs1").refuses("stop box=2", "NM1").refuses("stop box=3", "NM1");
    table.play("stop box=1; load unit=ard-inf1 onto=ard-trs1");
    assert_eq!(table.place("ard-trs1"), "north-sound box 1");
    assert!(table.reached("situation/lower-box"));
}

#[test]
fn nm1_b_loads_in_passing_ends_in_port_and_can_be_intercepted() {
    let position = narrows()
        .put("ard-trs1", "north-sound box 1")
        .put("ard-inf1", "0302")
        .put("bel-ca1", "west-reach box 0");
    let mut table = position.run(return_to_base::begin);
    table.play("pick unit=ard-trs1").refuses("stop box=0", "NM1");
    table.play("steer to=0302; load unit=ard-inf1 onto=ard-trs1; continue; sail to=0101");
    assert_eq!((table.phase(), table.decider()), ("return-to-base/interception", "belmark"));
    table.play("done").refuses("stop box=0", "NM1").play("continue");
    assert_eq!(table.place("ard-inf1"), "0101");
}

#[test]
fn nm1_c_and_d_drop_off_in_port_but_load_nothing() {
    for (situation, start) in
        [(Situation::ForcedRebase, "0503"), (Situation::Abort, "north-sound box 1")]
    {
        let position = narrows().put("ard-trs1 ard-ca1", start).put("ard-inf1", "0302");
        let mut table = forced(position, situation, "ard-trs1 ard-ca1");
        if situation == Situation::ForcedRebase {
            table.play("steer to=north-sound");
        }
        table.refuses("stop box=0", "NM1").refuses("call-off", "NM9").play("steer to=0302");
        table.refuses("load unit=ard-inf1 onto=ard-trs1", "NM1");
        table.play("drop-off unit=ard-ca1; continue; sail to=0101");
        assert_eq!(["ard-ca1", "ard-trs1"].map(|unit| table.place(unit)), ["0302", "0101"]);
    }
}

#[test]
fn nm1_e_goes_straight_home_past_any_enemy() {
    // Verrin is the collaborating government, and its port is 0905, on east-reach.
    let position =
        narrows().put("bel-ca1 bel-bb1", "west-reach box 1").put("cor-ca1", "east-reach box 4");
    let position = position.with(|game| {
        game.state.aligned.insert(id("verrin"), id("ardia"));
        game.state.aligned.insert(id("belmark"), id("ardia"));
        game.declare_war(id("corvane"), id("ardia"));
        game.set_controller(id("0905"), id("verrin"));
        game.state.economy.factories.clear();
    });
    let mut table = forced(position, Situation::Recall, "bel-ca1 bel-bb1");
    table.refuses("steer to=north-sound", "NM1").refuses("drop-off unit=bel-ca1", "NM1");
    table.refuses("stop box=0", "NM1").play("sail to=0905");
    assert_eq!((table.phase(), table.place("bel-bb1").as_str()), ("finished", "0905"));
}

#[test]
fn nm1_ships_that_must_reach_a_port_and_cannot_are_lost() {
    let position = narrows().put("ard-trs1", "north-sound box 0").with(|game| {
        game.atlas.map.sites.iter().for_each(|&hex| game.set_controller(hex, id("belmark")));
    });
    assert_eq!(forced(position, Situation::Abort, "ard-trs1").place("ard-trs1"), "destroyed");
}

#[test]
fn nm2_moves_and_drop_offs_are_counted_only_under_a_combined_action() {
    let fleet = || narrows().put("ard-ca1 ard-ca2 ard-ca3 ard-bb1 ard-cv1", "0101");
    let drop_two = "pick unit=ard-ca1; pick unit=ard-ca2; pick unit=ard-ca3; pick unit=ard-bb1; done; \
                    steer to=west-reach; drop-off unit=ard-ca2; drop-off unit=ard-ca3";
    // A combined action has three naval moves: the group's, and two drop-offs.
    let mut combined = moving(fleet(), Action::Combined);
    combined.play(drop_two).refuses("drop-off unit=ard-bb1", "NM2");
    assert_eq!(combined.left("ardia", Activity::NavalMove), Some(0));

    let mut naval = moving(fleet(), Action::Naval);
    naval.play(drop_two).play("drop-off unit=ard-bb1; stop box=0; pick unit=ard-cv1");
    assert_eq!(naval.left("ardia", Activity::NavalMove), None);
}

#[test]
fn nm2_a_forced_move_costs_nothing() {
    let position =
        narrows().put("ard-ca1 ard-ca2", "north-sound box 0").acting("ardia", Action::Combined);
    let mut table = forced(position, Situation::Abort, "ard-ca1 ard-ca2");
    table.play("steer to=0302; drop-off unit=ard-ca1; dock");
    assert_eq!(table.left("ardia", Activity::NavalMove), Some(3));
}

#[test]
fn nm3_a_group_and_its_first_cargo_began_the_impulse_together() {
    let position = narrows()
        .put("ard-ca1 ard-ca2", "west-reach box 1")
        .put("ard-ca3", "west-reach box 2")
        .put("ard-trs1 ard-inf1", "0101")
        .put("ard-trs2 ard-bb1 ard-inf2", "0302");
    let mut table = moving(position, Action::Naval);
    table.play("pick unit=ard-ca1").refuses("pick unit=ard-ca3", "NM3").play("call-off");
    table.play("pick unit=ard-trs1; load unit=ard-inf1 onto=ard-trs1; sail to=0302");
    table.play("pick unit=ard-trs2").refuses("pick unit=ard-trs1", "NM3").play("done");
    table
        .refuses("load unit=ard-inf1 onto=ard-trs2", "NM3")
        .play("load unit=ard-inf2 onto=ard-trs2");
}

#[test]
fn nm4_range_limits_the_areas_and_movement_points_pay_for_them_and_the_box() {
    // A battleship has 4 movement points and a range of 3.
    let mut table = moving(narrows().put("ard-bb1", "0101"), Action::Naval);
    table.play("pick unit=ard-bb1; steer to=west-reach; steer to=north-sound; steer to=east-reach");
    table.refuses("steer to=holm-gulf", "NM4").refuses("stop box=2", "NM4").play("stop box=1");
}

#[test]
fn nm5_the_default_path_is_the_cheapest_safe_one_and_its_cost_is_shown() {
    let cost = |position| {
        let mut table = moving(position, Action::Naval);
        table.play("pick unit=ard-ca1");
        let cost = table.state("/stack/1/voyage/stage/course/east-reach");
        table.play("sail to=east-reach");
        (cost, table.phase().to_owned())
    };
    let cruiser = || narrows().put("ard-ca1", "0101");
    let guarded = || cruiser().put("bel-ca1", "north-sound box 1");
    assert_eq!(cost(cruiser()), (3.into(), "naval-movement/box".into()));
    assert_eq!(cost(guarded()), (4.into(), "naval-movement/box".into()));
    assert_eq!(cost(guarded().status("bel-ca1", Status::Disorganised)).0, 3);
    let both_ways = guarded().put("bel-ca2", "south-sound box 1");
    assert_eq!(cost(both_ways), (3.into(), "naval-movement/interception".into()));
}

#[test]
fn nm5_a_player_may_give_part_of_the_path() {
    let mut table = moving(narrows().put("ard-ca1", "0101"), Action::Naval);
    table.play("pick unit=ard-ca1; steer to=west-reach; steer to=south-sound; sail to=east-reach");
    // Four areas leave 2 of a cruiser's 6 points. The default path would have left 3.
    table.refuses("stop box=3", "NM4").play("stop box=2");
}

#[test]
fn nm9_a_move_can_be_called_off_until_ships_are_dropped_off() {
    let mut table = moving(narrows().put("ard-trs1 ard-ca1 ard-inf1", "0101"), Action::Combined);
    let before = table.state("");
    let set_out = "pick unit=ard-trs1; pick unit=ard-ca1; load unit=ard-inf1 onto=ard-trs1; steer to=west-reach";
    table.play(set_out).play("call-off");
    assert_eq!(table.state(""), before);
    table.play(set_out).play("drop-off unit=ard-ca1").refuses("call-off", "NM9");
}

#[test]
fn nm10_a_finished_move_is_undone_with_its_coastal_loading() {
    let mut table =
        moving(narrows().put("ard-trs1", "0101").put("ard-inf1", "0402"), Action::Combined);
    let before = table.state("");
    table.play(
        "pick unit=ard-trs1; sail to=north-sound; stop box=0; load unit=ard-inf1 onto=ard-trs1",
    );
    table.play("take-back move=1");
    assert_eq!(table.state(""), before);
}

#[test]
fn nm10_drop_offs_and_given_surface_paths_bar_only_their_own_moves() {
    let position = narrows()
        .put("ard-bb1", "0101")
        .put("ard-ca1", "0205")
        .put("ard-sub1", "0503")
        .put("ard-ca2 ard-ca3", "0302");
    let mut table = moving(position, Action::Naval);
    table.play("pick unit=ard-bb1; sail to=west-reach; stop box=0");
    table.play("pick unit=ard-ca1; steer to=west-reach; stop box=0");
    table.play("pick unit=ard-ca2; pick unit=ard-ca3; steer to=west-reach; drop-off unit=ard-ca3; stop box=0");
    table.play("pick unit=ard-sub1; steer to=north-sound; stop box=0");
    table
        .refuses("take-back move=2", "given path")
        .refuses("take-back move=3", "dropped ships off");
    table.play("take-back move=1; take-back move=4");
    assert_eq!(["ard-bb1", "ard-sub1"].map(|unit| table.place(unit)), ["0101", "0503"]);
}

#[test]
fn nm12_a_port_is_overstacked_with_a_warning_until_the_owner_destroys_the_excess() {
    let position =
        narrows().put("ard-ca1 ard-ca2 ard-ca3", "0503").put("ard-bb1", "north-sound box 0");
    let mut table = position.acting("ardia", Action::Naval).run(|play| {
        play.call(NavalMovement::new(id("ardia")));
        play.call(Overstack {});
    });
    table.play("pick unit=ard-bb1; sail to=0503");
    assert_eq!(table.state("/overstacked/0"), "0503");
    table.play("done");
    assert_eq!((table.phase(), table.legal().len()), ("overstack/ships", 4));
    table.play("lose unit=ard-ca2");
    assert_eq!((table.phase(), table.place("ard-ca2").as_str()), ("finished", "destroyed"));
}

#[test]
fn nm12_a_minor_port_cannot_be_overstacked_in_return_to_base() {
    let position =
        narrows().put("ard-ca1 ard-ca2 ard-ca3", "0503").put("ard-bb1", "north-sound box 0");
    let mut table = position.run(return_to_base::begin);
    table.play("pick unit=ard-bb1").refuses("sail to=0503", "NM12");
    table.play("steer to=0503").refuses("dock", "NM12").play("continue; sail to=0302");
}

#[test]
fn ships_that_stay_at_sea_slip_down_a_box() {
    let mut table = narrows().put("ard-ca1", "north-sound box 3").run(return_to_base::begin);
    assert_eq!(table.play("done").place("ard-ca1"), "north-sound box 2");
}

#[test]
fn ge3_a_closed_sea_area_is_refused_by_either_kind_of_path() {
    let atlas = Atlas::bundled("occident").unwrap();
    let (closed, open) = (atlas.scenario.closed_seas.iter())
        .find_map(|&closed| Some((closed, atlas.seas_beside(closed).next()?)))
        .unwrap();
    let printed = Position::printed("occident");
    let ship = printed.game.units().find(|unit| unit.is_ship() && unit.place.is_on_map()).unwrap();
    let (ship, power) = (ship.id(), printed.game.owner(ship));
    let position =
        Position::empty("occident").with(|game| game.counter_mut(ship).place = Place::Sea(open, 1));
    let mut table = position.acting(power.as_str(), Action::Naval).begin(NavalMovement::new(power));
    table.play(&format!("pick unit={ship}"));
    table
        .refuses(&format!("steer to={closed}"), "GE3")
        .refuses(&format!("sail to={closed}"), "GE3");
}
