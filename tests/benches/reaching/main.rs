//! Sets the searches from a tester's save beside uniform random play, on the wargame.
//!
//! `cargo bench -p quiver-tests --bench reaching [-- faults|pairs] [no-random] [DRAW]`
//!
//! Draw 1 is the one that the manual reports. Tune the search on the others.

mod draw;
mod planted;
#[path = "../../e2e/support/mod.rs"]
#[allow(dead_code)]
mod support;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use draw::Stretch;
use planted::{Fault, Planted};
use quiver_replay::Observation;
use quiver_replay::bot::Random;
use quiver_replay::engine::Session;
use quiver_replay::play::{Start, Step};
use quiver_replay::project::Builtins;
use serde_json::{Value, json};
use support::Project;

const PROBLEMS: usize = 20;
const DECISIONS: usize = 100_000;
const TIME: Duration = Duration::from_secs(60);
const FAULTS_TO_FIND: usize = 18;
const PAIRS_TO_JOIN: usize = 16;

/// One problem, and the decisions that each way of searching took if it succeeded.
struct Row {
    searched: Option<u64>,
    time: Duration,
    at_random: Option<usize>,
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let given = |word: &str| arguments.iter().any(|argument| argument == word);
    if given(planted::ARGUMENT) {
        quiver_protocol::serve::<Planted>().unwrap();
        return ExitCode::SUCCESS;
    }
    let draw = arguments.iter().find_map(|argument| argument.parse().ok()).unwrap_or(1);
    let random_decisions = if given("no-random") { 0 } else { DECISIONS };
    let sound = project(None);
    let (mut session, mut is_met) = (session(&sound), true);
    if !given("pairs") {
        println!("A save, and a unit that vanishes a few decisions later: `repro --until`");
        let (mut random, mut faults) = (Random::new(draw, 0), Vec::new());
        let rows = (0..PROBLEMS).map(|_| {
            let (stretch, fault) = draw::fault(&mut session, &faults, &mut random);
            faults.push(fault.clone());
            reproduce(&stretch, &fault, random_decisions)
        });
        is_met &= summarise(&rows.collect::<Vec<_>>(), FAULTS_TO_FIND);
    }
    if !given("faults") {
        println!("Two saves: `explore --reaches`");
        let mut random = Random::new(draw, 1);
        let rows = (0..PROBLEMS).map(|_| {
            join(&draw::stretch(&mut session, draw::BETWEEN_SAVES, &mut random), random_decisions)
        });
        is_met &= summarise(&rows.collect::<Vec<_>>(), PAIRS_TO_JOIN);
    }
    if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// It counts only if a bug is filed whose case fails with the fault and passes without it.
fn reproduce(stretch: &Stretch, fault: &Fault, random_decisions: usize) -> Row {
    let project = project(Some(fault));
    project.write("first.sav", &stretch.first_save);
    let condition = format!(".state.units[{:?}]==null", fault.victim);
    let (report, time) = search(&project, &format!("repro first.sav --until {condition}"));
    let has_vanished = |position: &Observation| !draw::has_unit(position, &fault.victim);
    let at_random = play_at_random(
        &project,
        stretch,
        *draw::BEFORE_A_FAULT.end(),
        random_decisions,
        has_vanished,
    );
    let verdict = || project.quiver("run --json").json()["cases"][0]["verdict"].clone();
    let is_known = report["reproduced"] == true && verdict() == "known";
    project.write("quiver.toml", config(None));
    let is_found = is_known && verdict() == "unexpected-pass";
    let searched = report["search"]["decisions"].as_u64().filter(|_| is_found);
    Row { searched, time, at_random }.print(stretch, &fault.phase, &report["decisions"])
}

fn join(stretch: &Stretch, random_decisions: usize) -> Row {
    let project = project(None);
    project.write("first.sav", &stretch.first_save);
    project.write("last.sav", &stretch.last_save);
    let (report, time) =
        search(&project, "explore --from first.sav --reaches last.sav --out way.jsonl");
    let is_there = |position: &Observation| position.without_rolls() == stretch.end.without_rolls();
    let at_random =
        play_at_random(&project, stretch, *draw::BETWEEN_SAVES.end(), random_decisions, is_there);
    let way = quiver_replay::Play::read_file(&project.path("way.jsonl")).unwrap().play;
    let is_found = is_there(&session(&project).restore(&way.start, &way.steps).unwrap());
    let searched = report["engines"][0]["decisions"].as_u64().filter(|_| is_found);
    Row { searched, time, at_random }.print(stretch, stretch.end.phase(), &report["decisions"])
}

fn search(project: &Project, command: &str) -> (Value, Duration) {
    let began = Instant::now();
    let report =
        project.quiver(&format!("{command} --decisions {DECISIONS} --seed 1 --json")).json();
    (report, began.elapsed())
}

/// It is told how far away the goal can be, and returns to the save after that many decisions.
fn play_at_random(
    project: &Project,
    stretch: &Stretch,
    furthest: usize,
    decisions: usize,
    is_goal: impl Fn(&Observation) -> bool,
) -> Option<usize> {
    let (mut session, mut random) = (session(project), Random::new(1, 0));
    for walk in 0..decisions / furthest {
        let mut position = session.start(&Start::Save(stretch.first_save.clone())).unwrap();
        for made in 1..=furthest {
            let Some(decision) = random.pick(position.legal().unwrap()) else { break };
            let Ok(next) = session.step(&Step::decision(decision)) else { break };
            if is_goal(&next) {
                return Some(walk * furthest + made);
            }
            position = next;
        }
    }
    None
}

impl Row {
    fn print(self, stretch: &Stretch, phase: &str, length: &Value) -> Self {
        let figure = |count: Option<String>| count.unwrap_or("-".into());
        println!(
            "  {:<10} {phase:<38} {:>2} apart: search {:>6} in {:>5.1} s, play of {length:>2}; random {:>6}",
            stretch.setup.get("scenario").unwrap().label(),
            stretch.steps.len(),
            figure(self.searched.map(|count| count.to_string())),
            self.time.as_secs_f64(),
            figure(self.at_random.map(|count| count.to_string())),
            length = length.to_string(),
        );
        self
    }
}

fn summarise(rows: &[Row], target: usize) -> bool {
    let in_time = rows.iter().filter(|row| row.time <= TIME);
    let mut taken: Vec<_> = in_time.filter_map(|row| row.searched).collect();
    taken.sort_unstable();
    println!(
        "  search: {} of {PROBLEMS} (target {target}), median {} decisions. Uniform random play: {}",
        taken.len(),
        taken.get(taken.len() / 2).unwrap_or(&0),
        rows.iter().filter(|row| row.at_random.is_some()).count()
    );
    taken.len() >= target
}

fn project(fault: Option<&Fault>) -> Project {
    Project::with_config(&config(fault))
}

/// This program as the engine, with the setups that this repository gives the wargame.
fn config(fault: Option<&Fault>) -> String {
    let program = std::env::current_exe().unwrap();
    let command = json!([program, planted::ARGUMENT, json!(fault).to_string()]);
    let own = include_str!("../../../quiver.toml").split("[engines.wargame]").nth(1).unwrap();
    let setups = own[own.find("setups").unwrap()..].split("\n]").next().unwrap();
    format!("[engines.game]\ncommand = {command}\n{setups}\n]\n")
}

fn session(project: &Project) -> Session {
    let project = quiver_replay::Project::open(
        project.root(),
        &Builtins::without_engines(quiver_search::audit::audit),
    )
    .unwrap();
    Session::new(&project.engines["game"])
}
