//! Three traders buy, borrow and ship goods in turn. It has no `legal` and no save unless asked,
//! and its faults are the changes that a game goes through as it is developed.

use quiver_protocol::{Capability, Engine, Hello, Observation, Rejection, Result, Step};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{draw, has};

const NAMES: [&str; 3] = ["ann", "bob", "cy"];
/// Only a trader who begins a turn with less than this may borrow.
const POOR: u32 = 12;

#[derive(Serialize, Deserialize)]
pub struct Bazaar {
    rounds: u32,
    turn: u32,
    /// The phases left in this turn, the present one last.
    phases: Vec<Phase>,
    may_borrow: bool,
    traders: [Trader; 3],
    decisions: u32,
    generator: u64,
}

#[derive(Default, Serialize, Deserialize)]
struct Trader {
    gold: u32,
    goods: u32,
    debt: u32,
    fame: u32,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Phase {
    Buy,
    Confirm,
    Seal,
    Loan,
    Ship,
    Winter,
}

#[derive(Deserialize)]
pub struct Setup {
    #[serde(alias = "length")]
    rounds: Option<u32>,
}

impl Bazaar {
    fn seat(&self) -> usize {
        self.turn as usize % NAMES.len()
    }

    fn is_over(&self) -> bool {
        self.turn == self.rounds * NAMES.len() as u32
    }

    fn begin_turn(&mut self) {
        self.may_borrow = self.traders[self.seat()].gold < POOR;
        self.phases = vec![Phase::Ship, Phase::Loan, Phase::Buy];
        if has("ship-first") {
            self.phases.swap(0, 1);
        }
        if has("winter") && self.turn >= 3 {
            self.phases = vec![Phase::Winter];
        }
        if has("no-loans") || has("no-idle-loan") && !self.may_borrow {
            self.phases.retain(|&phase| phase != Phase::Loan);
        }
    }

    fn allowed(&self) -> Vec<Value> {
        let trader = &self.traders[self.seat()];
        let (verb, most) =
            (if has("respelt") { "purchase" } else { "buy" }, 3 - u32::from(has("rationed")));
        let others = match self.phases.last() {
            _ if self.is_over() => return Vec::new(),
            Some(Phase::Seal) => return vec![json!({"seal": NAMES[self.seat()]})],
            Some(Phase::Buy) if has("one-by-one") && trader.gold >= 2 => vec![json!("take")],
            Some(Phase::Buy) if has("grab") && trader.gold >= 6 => vec![json!("grab")],
            Some(Phase::Buy) => (1..=most.min(trader.gold / 2)).map(|n| json!({verb: n})).collect(),
            Some(Phase::Loan) if self.may_borrow || has("easy-loans") => vec![json!("borrow")],
            Some(Phase::Ship) if trader.goods > 0 || has("empty-ships") => vec![json!("ship")],
            _ => Vec::new(),
        };
        others.into_iter().chain([json!("pass")]).collect()
    }
}

impl Engine for Bazaar {
    type Setup = Setup;
    type Decision = Value;

    fn hello() -> Hello {
        let optional = [("save", Capability::Save), ("bot", Capability::Suggest)];
        let asked_for = optional.into_iter().filter(|(word, _)| has(word)).map(|(_, can)| can);
        Hello::new("bazaar", "1.0").can(asked_for.chain([Capability::Rolls]))
    }

    fn start(setup: Setup, seed: u64, step: &mut Step) -> Result<Self> {
        let mut game = Self {
            rounds: setup.rounds.unwrap_or(6),
            turn: 0,
            phases: Vec::new(),
            may_borrow: false,
            traders: NAMES.map(|_| Trader { gold: 14, ..Trader::default() }),
            decisions: 0,
            generator: seed,
        };
        if has("dowry") {
            let mut seats = [0, 1, 2];
            seats.rotate_left(has("dowry-from-bob").into());
            for seat in seats {
                let drawn = draw(&mut game.generator, 100) + 1;
                game.traders[seat].gold +=
                    step.roll(format!("dowry of {}", NAMES[seat]), 100, drawn);
            }
        }
        game.begin_turn();
        Ok(game)
    }

    fn apply(&mut self, decision: Value, step: &mut Step) -> Result<()> {
        if decision == "wave" || decision == "beg" && !has("no-begging") {
            if has("forgets") || has("stumbles") && self.turn > 0 {
                return Err(Rejection::error(format!("no class for {decision}")));
            }
            let seat = self.seat();
            self.traders[seat].gold += u32::from(decision == "beg");
            return Ok(());
        }
        if !self.allowed().contains(&decision) {
            return Err(Rejection::refused(format!("{decision} is not allowed now")));
        }
        let (seat, round) = (self.seat(), self.turn / NAMES.len() as u32);
        let trader = &mut self.traders[seat];
        self.phases.pop();
        self.decisions += 1;
        let count = match decision.as_str() {
            Some("take") => Some(1),
            Some("grab") => Some(step.roll("handful", 3, draw(&mut self.generator, 3) + 1).into()),
            _ => decision.get("buy").or(decision.get("purchase")).and_then(Value::as_u64),
        };
        if let Some(count) = count {
            self.phases.extend((decision == "take").then_some(Phase::Buy));
            trader.gold -= 2 * count as u32;
            trader.goods += count as u32;
            self.phases.extend(has("confirm").then_some(Phase::Confirm));
            self.phases.extend(has("seal").then_some(Phase::Seal));
        } else if decision == "borrow" {
            if has("bank-fails") && round >= 3 {
                return Err(Rejection::error("the bank has no ledger"));
            }
            trader.gold += 4;
            trader.debt += 5;
            step.mark("in-debt");
        } else if decision == "ship" {
            if has("taunt") {
                step.roll("taunt", 3, draw(&mut self.generator, 3) + 1);
            }
            let price =
                step.roll("price", 3 + u32::from(has("big-die")), draw(&mut self.generator, 3) + 1);
            trader.gold +=
                (price * std::mem::take(&mut trader.goods)).saturating_sub(has("toll").into());
            trader.fame += 1 + u32::from(has("accident") && round == 2);
        }
        if self.phases.is_empty() {
            self.turn += 1;
            self.begin_turn();
        }
        Ok(())
    }

    fn observe(&self) -> Observation<impl Serialize, Value> {
        let (gold, fame) = if has("renamed") { ("coins", "renown") } else { ("gold", "fame") };
        let mut state = json!({"round": self.turn / NAMES.len() as u32, "traders": {}});
        for (name, trader) in NAMES.iter().zip(&self.traders) {
            state["traders"][name] = json!({gold: trader.gold, "goods": trader.goods, "debt": trader.debt, fame: trader.fame});
        }
        if let Some(&phase @ (Phase::Loan | Phase::Ship)) = self.phases.last()
            && has("notices")
        {
            let (desk, slip) =
                if phase == Phase::Loan { ("bank", "bank-fee") } else { ("port", "port-fee") };
            state[desk] = json!({"fee": 1 + u32::from(has(slip))});
        }
        if has("timeless") {
            state["round"] = json!(0);
        }
        if has("counter") {
            state["decisions"] = json!(self.decisions);
        }
        if has("veiled") {
            state = json!({});
        }
        let phase = match self.phases.last() {
            _ if has("veiled") => "play",
            Some(Phase::Buy) if has("rephased") => "market/buy",
            Some(Phase::Buy) => "trade/buy",
            Some(Phase::Confirm) => "trade/confirm",
            Some(Phase::Seal) => "trade/seal",
            Some(Phase::Loan) => "loan",
            Some(Phase::Winter) => "winter",
            Some(Phase::Ship) | None => "ship",
        };
        let observation = Observation::new(state)
            .phase(phase)
            .to_act((!self.is_over()).then_some(NAMES[self.seat()]))
            .result(self.is_over().then_some("closed"));
        if has("legal") { observation.legal(self.allowed()) } else { observation }
    }

    fn suggest(&self, mut seed: u64) -> Result<Option<Value>> {
        let allowed = self.allowed();
        Ok((!allowed.is_empty())
            .then(|| allowed[draw(&mut seed, allowed.len() as u32) as usize].clone()))
    }

    fn save(&self) -> Result<Vec<u8>> {
        let mut save = serde_json::to_value(self)?;
        if has("forgetful") {
            save["may_borrow"] = json!(false);
        }
        Ok(serde_json::to_vec(&save)?)
    }

    fn load(save: &[u8]) -> Result<Self> {
        serde_json::from_slice(save).map_err(Rejection::refused)
    }
}
