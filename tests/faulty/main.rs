//! Small engines that are wrong on purpose: `faulty GAME [FAULT [STEP]]`.
//!
//! Each check that quiver makes is proved by one of them. With no fault, a game is sound.

mod archer;
mod bazaar;
mod chain;
mod declared;
mod depot;
mod ferry;
mod fickle;
mod frontier;
mod horde;
mod lock;
mod market;
mod realm;
mod roster;
mod scripted;
mod shop;
mod skirmish;
mod stamped;
mod tamper;
mod town;
mod tricks;
mod unruly;

use std::sync::LazyLock;

use quiver_protocol::serve;

static ARGUMENTS: LazyLock<Vec<String>> = LazyLock::new(|| std::env::args().skip(1).collect());

/// Whether this process was given the fault. Several can be joined with `+`.
fn has(fault: &str) -> bool {
    ARGUMENTS.get(1).is_some_and(|faults| faults.split('+').any(|given| given == fault))
}

/// The step at which a fault strikes.
fn fault_step() -> u32 {
    ARGUMENTS.get(2).map_or(0, |step| step.parse().expect("STEP is a number"))
}

/// A number below `bound`, from a game's generator.
fn draw(generator: &mut u64, bound: u32) -> u32 {
    *generator = generator.wrapping_mul(6364136223846793005).wrapping_add(1);
    (*generator >> 33) as u32 % bound
}

fn main() -> std::io::Result<()> {
    match ARGUMENTS[0].as_str() {
        "archer" => serve::<archer::Archer>(),
        "bazaar" => serve::<bazaar::Bazaar>(),
        "chain" => serve::<chain::Chain>(),
        "depot" => serve::<depot::Depot>(),
        "ferry" => serve::<ferry::Ferry>(),
        "frontier" => serve::<frontier::Frontier>(),
        "lock" => serve::<lock::Lock>(),
        "market" => serve::<market::Market>(),
        "roster" => serve::<roster::Roster>(),
        "tricks" => serve::<tricks::Tricks>(),
        "declared" => declared::serve(&ARGUMENTS[1..]),
        "shop" => shop::serve(),
        "skirmish" => skirmish::serve(),
        "horde" => stamped::serve::<horde::Horde>(),
        "wargame" => stamped::serve::<quiver_wargame::Wargame>(),
        "fickle" => fickle::serve(),
        "realm" => realm::run(),
        "scripted" => scripted::serve(),
        "town" => town::serve(),
        "unruly" => unruly::serve(),
        other => panic!("there is no game {other:?}"),
    }
}
