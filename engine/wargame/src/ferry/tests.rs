//! One test or more for each rule, mostly on the isles: Wendle's quay 0202 and Orra Landing 0502
//! are both on the Wendle Sea, and Orrawick 0602 is one hex inland.

use quiver_protocol::Engine;
use serde_json::json;

use super::{Crossing, Failure, Ferry, GiveOrders, Task, itinerary, review};
use crate::atlas::{Hex, Kind, OptionalRule};
use crate::economy::production::Production;
use crate::fixture::{Position, Table, id};
use crate::game::{Action, Choice, Game, Status};
use crate::land::{attack, movement::LandMovement};
use crate::naval::movement::NavalMovement;
use crate::parts;

const FERRY: &str = "order order=ferry; pick unit=wen-trs1";
const TO_ORRAWICK: &str = "order order=move-to; pick unit=wen-inf1; target hex=0602";

fn isles(infantry: &str, transport: &str) -> Position {
    Position::empty("isles").put("wen-inf1", infantry).put("wen-trs1", transport)
}

fn ordered(position: Position, power: &str, orders: &str) -> Table {
    let mut table = position.begin(GiveOrders::new(id(power)));
    table.play(orders);
    table
}

/// One combined impulse, as far as the first decision that the orders leave to the player.
fn impulse_of(table: &Table, power: &str) -> Table {
    let position = table.position().acting(power, Action::Combined).with(|game| {
        game.state.stack.clear();
        game.state.moves.clear();
        game.state.units.counters_mut().for_each(|counter| counter.clear(Status::Moved));
    });
    position.run(|play| {
        review(play);
        play.call(NavalMovement::new(id(power)));
        play.call(LandMovement::new(id(power)));
    })
}

fn impulse(table: &Table) -> Table {
    let table = impulse_of(table, "wendle");
    assert_eq!(parts::violations(table.game()), Vec::<String>::new());
    table
}

fn ferry(table: &Table) -> Option<Ferry> {
    table.game().state.orders.ferries.get(&id("wen-trs1")).copied()
}

fn places(table: &Table) -> [String; 2] {
    [table.place("wen-inf1"), table.place("wen-trs1")]
}

#[test]
fn fe1_a_ship_with_fighting_strength_is_not_given_a_ferry_plan() {
    let position = Position::empty("skirmish").put("ard-ca1 ard-cv1 ard-trs1", "0302");
    let mut table = ordered(position, "ardia", "order order=ferry");
    table.refuses("pick unit=ard-ca1", "FE1").refuses("pick unit=ard-cv1", "FE1");
    assert_eq!(table.legal(), ["pick unit=ard-trs1"]);
}

#[test]
fn fe1_a_ferry_cannot_be_sent_out_alone_or_with_a_fleet() {
    let position = Position::empty("skirmish").put("ard-ca1 ard-bb1 ard-trs1", "0302");
    let table = ordered(position, "ardia", "order order=ferry; pick unit=ard-trs1");
    impulse_of(&table, "ardia")
        .refuses("pick unit=ard-trs1", "FE1")
        .play("pick unit=ard-ca1")
        .refuses("pick unit=ard-trs1", "FE1");
}

#[test]
fn fe1_a_ferry_stays_in_port_while_the_enemy_watches_its_crossing() {
    let crosses = |enemy_at| {
        let position =
            Position::empty("blockade").put("ard-inf1 ard-trs1", "0302").put("bel-ca1", enemy_at);
        let orders = "order order=ferry; pick unit=ard-trs1; \
                      order order=move-to; pick unit=ard-inf1; target hex=0101";
        impulse_of(&ordered(position, "ardia", orders), "ardia").place("ard-inf1") == "0101"
    };
    assert!(crosses("east-reach box 2"));
    assert!(!crosses("west-reach box 2"));
}

#[test]
fn fe2_occupy_pushes_a_move_to_which_hails_the_ferry_and_walks_the_rest() {
    let orders = format!("{FERRY}; order order=occupy; pick unit=wen-inf1; target hex=0703");
    let table = ordered(isles("0202", "0202"), "wendle", &orders);
    let tasks = |table: &Table| table.game().state.orders.tasks.get(&id("wen-inf1")).cloned();
    assert_eq!(tasks(&table), Some(vec![Task::Occupy(id("0703"))]));
    assert_eq!(ferry(&table), Some(Ferry::Idle(0)), "occupy hails nothing itself");

    let mut table = impulse(&table);
    let crossing = Some(Crossing { from: id("0202"), to: id("0502"), by: Kind::Transport });
    let pushed = Task::MoveTo { hex: id("0703"), crossing };
    assert_eq!(tasks(&table), Some(vec![Task::Occupy(id("0703")), pushed]));
    assert_eq!(ferry(&table), Some(Ferry::PickUp(id("wen-inf1"))));
    assert_eq!(places(&table), ["0502", "0502"]);

    // Three steps by road, for three movement points.
    table = impulse(&table);
    assert!(table.reached("ferry/delivered"));
    assert_eq!(places(&table), ["0703", "0502"]);
    assert_eq!(table.game().controller(id("0703")), Some(id("wendle")));

    table = impulse(&table);
    assert!(table.reached("task/occupied"));
    assert_eq!(tasks(&table), None);
}

#[test]
fn fe2_attack_pushes_a_move_to_that_ends_beside_the_enemy_and_then_attacks() {
    let position = isles("0502", "force").put("esk-mil1", "0703").put("wen-mil1", "0102");
    let orders = "order order=attack; pick unit=wen-inf1; target hex=0703";
    let mut table = impulse(&ordered(position, "wendle", orders));
    assert_eq!(id::<Hex>(&table.place("wen-inf1")).distance(id("0703")), 1);
    table.refuses("take-back move=1", "FE2").play("done");

    // Two to one against a city is column 1: a 6 makes 8, which destroys a defender.
    let table = table.position().rolling(&[6]).run(attack::begin);
    assert_eq!(table.place("esk-mil1"), "destroyed");
    assert!(impulse(&table).reached("task/attack-over"));
}

/// Leaves transports the range for one sea area.
fn shorten_transports(game: &mut Game) {
    let mut atlas = game.atlas.clone();
    let mut units: Vec<_> = atlas.units.iter().cloned().collect();
    for transport in units.iter_mut().filter(|unit| unit.kind == Kind::Transport) {
        transport.factors.range = 1;
    }
    atlas.units = units.into_iter().map(|unit| (unit.id, unit)).collect();
    game.atlas = Box::leak(Box::new(atlas));
}

#[test]
fn fe3_routes_depend_on_ferry_type_and_range_and_are_found_before_any_ferry_exists() {
    let crossing = |from, to, by| Crossing { from: id(from), to: id(to), by };
    let route = |game: &Game, unit| itinerary::crossings(game, game.unit(id(unit)), id("1203"));
    let mut game = isles("0202", "force").game;
    ["0803", "1103"].into_iter().for_each(|port| game.set_controller(id(port), id("wendle")));
    shorten_transports(&mut game);
    let by_orra =
        [crossing("0202", "0502", Kind::Transport), crossing("0803", "1103", Kind::Transport)];
    assert_eq!(route(&game, "wen-inf1").unwrap(), by_orra);

    // A liner has the range to go straight there, but takes no armour (TR1).
    game.options = [OptionalRule::FastLiners].into_iter().collect();
    game.counter_mut(id("wen-arm1")).place = id("0202");
    assert_eq!(route(&game, "wen-inf1").unwrap(), [crossing("0202", "1103", Kind::Liner)]);
    assert_eq!(route(&game, "wen-arm1").unwrap(), by_orra);

    game.set_controller(id("0803"), id("eskar"));
    assert_eq!(route(&game, "wen-arm1"), None);
}

#[test]
fn fe3_a_ferry_refuels_in_port_on_a_voyage_beyond_its_range() {
    // Dunwick 0503 is on the North Sound only, Inch 0101 on the West Reach only, and Skerrow 0302
    // on both.
    let position = Position::empty("blockade").without(OptionalRule::AmphibiousUnits);
    let mut game = position.put("ard-trs1", "0503").game;
    let calls = |game: &Game| itinerary::calls(game, game.unit(id("ard-trs1")), id("0101"));
    assert_eq!(calls(&game), Some(vec![id("0101")]));
    shorten_transports(&mut game);
    assert_eq!(calls(&game), Some(vec![id("0302"), id("0101")]));

    // So does a ferry with a passenger.
    game.counter_mut(id("ard-inf1")).place = id("0101");
    game.set_controller(id("0205"), id("belmark"));
    let route = itinerary::crossings(&game, game.unit(id("ard-inf1")), id("0503")).unwrap();
    assert_eq!(route[0], Crossing { from: id("0101"), to: id("0302"), by: Kind::Transport });
}

#[test]
fn fe4_with_no_ferry_to_hail_the_task_fails_with_that_reason() {
    let failure = |position, orders| {
        let table = impulse(&ordered(position, "wendle", orders));
        assert!(table.game().state.orders.tasks.is_empty());
        table.game().state.orders.failures[&id("wen-inf1")]
    };
    // A transport without a plan is no ferry.
    assert_eq!(failure(isles("0202", "0202"), TO_ORRAWICK), Failure::NoFerry(Kind::Transport));
    let to_eskarby = "order order=occupy; pick unit=wen-inf1; target hex=1203";
    assert_eq!(failure(isles("0202", "0202"), to_eskarby), Failure::NoRoute);
}

#[test]
fn fe4_the_bot_builds_a_ferry_for_a_failed_task_or_a_queue_and_finds_the_unit_other_work() {
    let advice = |table: &Table| table.engine.suggest(1).unwrap().unwrap().choice;
    let builds = |table: &Table| {
        let funded = table.position().with(|game| {
            game.state.stack.clear();
            game.state.economy.build_points.insert(id("wendle"), 3);
        });
        advice(&funded.begin(Production::new(id("wendle"))))
    };
    let transport = Choice::Build { kind: Kind::Transport, cost: 3 };

    let failed = impulse(&ordered(isles("0101", "force"), "wendle", TO_ORRAWICK));
    assert_eq!(builds(&failed), transport);
    assert_eq!(advice(&failed), Choice::Pick { unit: id("wen-inf1") }, "it goes to guard the quay");

    let served = || isles("0202", "0202").put("wen-gds1", "0202");
    let one = format!("{FERRY}; {TO_ORRAWICK}");
    assert_ne!(builds(&impulse(&ordered(served(), "wendle", &one))), transport);
    let two = format!("{one}; order order=move-to; pick unit=wen-gds1; target hex=0602");
    let queued = impulse(&ordered(served(), "wendle", &two));
    assert!(queued.reached("ferry/queued"));
    assert_eq!(builds(&queued), transport);
}

#[test]
fn fe5_a_ferry_delivers_those_aboard_before_it_takes_a_new_task() {
    let position = isles("0202", "eskar-sea box 0").put("wen-gds1", "aboard wen-trs1");
    let table = impulse(&ordered(position, "wendle", &format!("{FERRY}; {TO_ORRAWICK}")));
    assert!(table.reached("ferry/delivers-first") && table.reached("ferry/queued"));
    assert!(matches!(ferry(&table), Some(Ferry::MoveTo(_))));
    assert_eq!(table.place("wen-gds1"), table.place("wen-trs1"));
    assert_eq!(ferry(&impulse(&table)), Some(Ferry::PickUp(id("wen-inf1"))));
}

#[test]
fn fe5_a_ferry_holds_still_while_a_unit_is_due_to_board() {
    let table = ordered(isles("0101", "0202"), "wendle", &format!("{FERRY}; {TO_ORRAWICK}"));
    let table = impulse(&table);
    assert!(table.reached("ferry/holds-still"));
    assert_eq!(places(&table), ["0202", "0202"]);
    assert_eq!(places(&impulse(&table)), ["0502", "0502"]);
}

#[test]
fn fe6_a_ferry_gives_up_its_plan_in_its_fourth_idle_impulse() {
    let mut table = ordered(isles("0202", "0202"), "wendle", FERRY);
    for idle in 1..4 {
        table = impulse(&table);
        assert_eq!(ferry(&table), Some(Ferry::Idle(idle)));
    }
    table = impulse(&table);
    assert_eq!(ferry(&table), None);
    table.play("pick unit=wen-trs1");
}

/// A corps in Skerrow is ordered to Inch, across the West Reach, which a cruiser watches.
fn blockaded(position: Position, ferries: &[&str]) -> Table {
    let plans: String =
        ferries.iter().map(|it| format!("order order=ferry; pick unit={it}; ")).collect();
    let position = position.put("ard-inf1", "0302").put("bel-ca1", "west-reach box 2");
    ordered(
        position,
        "ardia",
        &format!("{plans}order order=move-to; pick unit=ard-inf1; target hex=0101"),
    )
}

fn after(impulses: usize, table: Table) -> Table {
    (0..impulses).fold(table, |table, _| impulse_of(&table, "ardia"))
}

#[test]
fn fe6_a_task_fails_in_the_fourth_impulse_in_a_row_that_its_ferry_cannot_sail() {
    let table =
        after(3, blockaded(Position::empty("blockade").put("ard-trs1", "0302"), &["ard-trs1"]));
    assert_eq!(table.state("/orders/stuck"), json!({ "ard-trs1": 3 }));
    let reprieved = after(1, table.position().put("bel-ca1", "force").run(|_| {}));
    assert_eq!(reprieved.place("ard-inf1"), "0101");
    assert!(reprieved.game().state.orders.stuck.is_empty());
    assert_eq!(
        after(1, table).state("/orders"),
        json!({ "ferries": { "ard-trs1": { "idle": 0 } }, "failures": { "ard-inf1": "ferry-stuck" } })
    );
}

#[test]
fn fe6_a_free_ferry_that_can_sail_takes_over_from_one_that_cannot() {
    // From Dunwick, 0503, the way to the quay is through the North Sound.
    let position = Position::empty("blockade").put("ard-trs1", "0101").put("ard-trs2", "0503");
    let waiting = after(3, blockaded(position, &["ard-trs1"]));
    let joined = ordered(waiting.position(), "ardia", "order order=ferry; pick unit=ard-trs2");
    let table = after(1, joined);
    assert_eq!(
        table.state("/orders/ferries"),
        json!({ "ard-trs1": { "idle": 0 }, "ard-trs2": { "pick-up": "ard-inf1" } })
    );
    assert_eq!(table.place("ard-trs2"), "0302");
}

#[test]
fn fe6_a_ferry_is_not_stuck_while_its_passenger_marches_to_the_quay() {
    let table = ordered(isles("0101", "0202"), "wendle", &format!("{FERRY}; {TO_ORRAWICK}"));
    assert!(impulse(&table).game().state.orders.stuck.is_empty());
}

#[test]
fn cancelling_a_unit_s_tasks_frees_the_ferry_that_was_coming_for_it() {
    let table = ordered(isles("0101", "0202"), "wendle", &format!("{FERRY}; {TO_ORRAWICK}"));
    let waiting = impulse(&table).position().with(|game| game.state.stack.clear());
    let table = ordered(waiting, "wendle", "order order=cancel; pick unit=wen-inf1");
    assert_eq!(ferry(&table), Some(Ferry::Idle(0)));
}

#[test]
fn orders_that_break_the_rules_are_violations() {
    let mut game = Position::empty("skirmish").put("ard-ca1 ard-trs1 ard-trs2", "0302").game;
    game.state.orders.ferries.extend([
        (id("ard-ca1"), Ferry::Idle(0)),
        (id("ard-trs1"), Ferry::PickUp(id("ard-inf1"))),
        (id("ard-trs2"), Ferry::Idle(4)),
    ]);
    let rules: Vec<_> = parts::violations(&game).iter().map(|text| text[..3].to_owned()).collect();
    assert_eq!(rules, ["FE1", "FE2", "FE6"]);
}
