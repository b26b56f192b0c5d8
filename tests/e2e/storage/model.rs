//! Random sequences of the commands that touch cases and bugs, against faults that come and go.
//!
//! The oracle knows nothing of expected files. `run` may be green only if every live fault that a
//! case reaches is an open bug's, or was recorded or accepted in the user's sight. A bug closes as
//! fixed only if its fault is off. No case, bug or reporter's text may vanish. Where the system
//! allows, some commands are killed between their writes. `MODEL_SEEDS=200` tries more sequences.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::bugs::repro::{bugs, text};
use crate::support::Project;

const FAULTS: [&str; 6] = ["hp", "gold", "crash", "sea", "lossy", "jam"];
/// Each has a fault of the same place in `FAULTS`, and no decision twice.
const PLAYS: [&str; 6] = ["a b d", "b a c", "a c b", "b d a", "a e b", "a r b"];
const COMMANDS: usize = 40;

struct Model {
    project: Project,
    random: u64,
    live: BTreeSet<&'static str>,
    /// For each case, the faults whose wrong values the user has let stand.
    excused: BTreeMap<String, BTreeSet<&'static str>>,
    /// The name under which a bug may still know a case.
    first_names: BTreeMap<String, BTreeSet<String>>,
    bugs: Vec<Value>,
    words: Vec<String>,
    history: Vec<String>,
}

impl Model {
    fn draw(&mut self, bound: usize) -> usize {
        self.random =
            self.random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.random >> 33) as usize % bound.max(1)
    }

    #[track_caller]
    fn demand(&self, holds: bool, what: &str) {
        assert!(holds, "{what}, after:\n{}", self.history.join("\n"));
    }

    fn quiver(&mut self, line: &str) -> (i32, Value) {
        let ran = self.project.quiver(&format!("{line} --json"));
        self.history.push(format!("quiver {line} → {:?}", ran.code));
        (ran.code.unwrap(), ran.json())
    }

    /// Whether it has run the command, to be killed at one of its writes.
    fn kill(&mut self, line: &str) -> bool {
        let point = 1 + self.draw(30);
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        if self.draw(4) == 0 {
            let ran = super::sabotage::run(&self.project, line, "kill", point);
            self.history.push(format!("quiver {line}, to be killed at {point} → {:?}", ran.code));
            return true;
        }
        false
    }

    /// The live faults that a case reaches, each with its step.
    fn reached(&self, case: &str) -> Vec<(usize, &'static str)> {
        let play = self.project.read(&format!("saved-games/{case}.jsonl"));
        let lines: Vec<Value> = play.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
        let save = std::fs::read(self.project.path(&format!("saved-games/{case}.save.zst")));
        let save =
            save.map(|it| serde_json::from_slice(&zstd::decode_all(&it[..]).unwrap()).unwrap());
        let save: Value = save.unwrap_or_default();
        let follows = |step: usize, first: &str| {
            lines[step - 1]["decision"] == first || step == 1 && save["last"] == first
        };
        let fault = |step: usize| match text(&lines[step]["decision"]) {
            "a" => Some("hp"),
            "b" => Some("gold"),
            "c" => follows(step, "a").then_some("crash"),
            "d" => follows(step, "b").then_some("sea"),
            "e" => lines[0].get("check").map(|_| "lossy"),
            "r" => Some("jam"),
            _ => None,
        };
        let faults = (1..lines.len()).filter_map(|step| Some((step, fault(step)?)));
        faults.filter(|(_, fault)| self.live.contains(fault)).collect()
    }

    /// The steps at which bugs with this resolution record a failure of the case.
    fn recorded(&self, case: &str, is_fixed: bool) -> Vec<usize> {
        let bugs = self.bugs.iter().filter(|bug| bug["resolution"] != "duplicate");
        let bugs = bugs.filter(|bug| (bug["resolution"] == "fixed") == is_fixed);
        let links = bugs.flat_map(|bug| bug["cases"].as_array().unwrap());
        let links = links.filter(|link| self.first_names[case].contains(text(&link["case"])));
        links.filter_map(|link| Some(link["failure"]["step"].as_u64()? as usize)).collect()
    }

    fn excuse(&mut self, case: &str, excuses: impl Fn(usize, &str) -> bool) {
        let reached = self.reached(case).into_iter();
        let wrong_values =
            reached.filter(|&(step, it)| ["hp", "gold"].contains(&it) && excuses(step, it));
        self.excused
            .entry(case.to_owned())
            .or_default()
            .extend(wrong_values.map(|(_, fault)| fault));
    }

    /// Takes the user's word for the changes that a command has listed, but never for a bug.
    fn excuse_listed(&mut self, cases: &Value, changes: &Value) {
        for case in cases.as_array().into_iter().flatten().map(text) {
            let (open, listed) = (self.recorded(case, false), changes.to_string());
            self.excuse(case, |step, it| {
                listed.contains(&format!("/state/{it}")) && !open.contains(&step)
            });
        }
    }

    fn act(&mut self) {
        let cases: Vec<_> = self.excused.keys().cloned().collect();
        let case = cases.get(self.draw(cases.len())).cloned().unwrap_or("none".into());
        let [id, other] = [(); 2].map(|()| {
            let at = self.draw(self.bugs.len());
            self.bugs.get(at).map_or("none", |bug| text(&bug["id"])).to_owned()
        });
        let (play, seed, number) =
            (PLAYS[self.draw(PLAYS.len())], self.draw(2), self.history.len());
        self.project.play("x", seed as u64, play);
        let line = match self.draw(34) {
            0..6 => {
                let fault = FAULTS[self.draw(FAULTS.len())];
                let _ = self.live.remove(fault) || self.live.insert(fault);
                return self.switch_faults();
            }
            6 | 7 => "add x.jsonl".to_owned(),
            8..11 => format!("repro x.jsonl --reporter R{number}R --description D{number}D"),
            11 | 12 => format!("bug new T{number}T --case {case}"),
            13 | 14 => "accept --all".to_owned(),
            15..19 => format!("bug close {id}"),
            19 => format!(
                "bug {}",
                [format!("reopen {id}"), format!("close {id} --as wont-fix")][seed]
            ),
            20 => format!("bug duplicate {id} {other}"),
            21 => "audit --check reload --file-bugs".to_owned(),
            22 => [format!("add --replace {case}"), format!("bug edit {id} --case {case}")][seed]
                .clone(),
            23 | 24 => "repair".to_owned(),
            25 => "cut game".to_owned(),
            26 => [format!("split {case} --steps 1"), "resave game".to_owned()][seed].clone(),
            27 | 28 => format!("migrate --decision select(.!={:?})", ["c", "d", "r"][self.draw(3)]),
            29 => "migrate --phase north=up --observation .phase|=sub(\"up\";\"north\")".to_owned(),
            30 => "restore".to_owned(),
            _ if cases.is_empty() => return,
            31 => {
                self.history.push(format!("try {case}: step 1, cut, keep"));
                self.project.quiver_with(&["try", &case], "step 1\ncut\nkeep\n");
                return self.take_stock(false);
            }
            choice => {
                return self.disturb(&case, (choice == 32).then(|| format!("game/m{number}/x")));
            }
        };
        let (bugs_before, open_before) =
            (self.bugs.clone(), Vec::from_iter(cases.iter().map(|it| self.recorded(it, false))));
        let records = line.starts_with("accept") || line.starts_with("add --replace");
        if self.kill(&line) && records {
            // It may have recorded them, and been killed before it could list them.
            let chosen = if line.starts_with("accept") { cases.clone() } else { vec![case] };
            let chosen: Vec<_> = chosen.into_iter().filter(|it| cases.contains(it)).collect();
            self.excuse_listed(&chosen.into(), &"/state/hp /state/gold".into());
        }
        let (code, said) = self.quiver(&line);
        if records {
            self.excuse_listed(&said["accepted"], &said["changes"]);
            self.excuse_listed(&said["added"], &said["changes"]);
        }
        if line.starts_with("repro") && code < 2 {
            self.words.extend([format!("R{number}R"), format!("D{number}D")]);
        }
        self.take_stock(line == "restore" || line.contains("--phase"));
        bugs_before.iter().for_each(|bug| self.check_closing(bug));
        // Closing records what follows the failure.
        for (case, before) in cases.iter().zip(open_before) {
            if self.excused.contains_key(case) && self.recorded(case, false).is_empty() {
                before
                    .first()
                    .into_iter()
                    .for_each(|&failed| self.excuse(case, |step, _| step > failed));
            }
        }
    }

    fn switch_faults(&mut self) {
        self.project.faults(&Vec::from_iter(self.live.clone()).join(" "));
        self.history.push(format!("live: {:?}", self.live));
    }

    /// A bug that has just been closed as fixed must have had its faults switched.
    fn check_closing(&self, before: &Value) {
        let is_fixed = |bug: &Value| bug["resolution"] == "fixed";
        let is_closed = self.bugs.iter().any(|now| now["id"] == before["id"] && is_fixed(now));
        let links =
            before["cases"].as_array().unwrap().iter().filter(|_| is_closed && !is_fixed(before));
        let signs = [
            ("hp: 10 → 9", "hp"),
            ("gold: 5 → 4", "gold"),
            ("no route", "crash"),
            ("in the sea", "sea"),
            ("jammed", "jam"),
        ];
        for failure in links.map(|link| link["failure"].to_string()) {
            let mut faults = signs
                .iter()
                .chain([&("reload", "lossy")])
                .filter(|(sign, _)| failure.contains(sign));
            let is_live = faults.any(|(_, fault)| self.live.contains(fault));
            self.demand(
                !is_live,
                &format!("bug {} was closed while it is live: {failure}", before["id"]),
            );
        }
    }

    /// Moves a case, or deletes it.
    fn disturb(&mut self, case: &str, to: Option<String>) {
        self.history.push(format!("{case} → {to:?}"));
        let (excused, mut names) =
            (self.excused.remove(case).unwrap(), self.first_names.remove(case).unwrap());
        let Some(to) = to else {
            return self.project.delete_case(case);
        };
        self.project.move_case(case, &to);
        names.insert(to.clone());
        self.excused.insert(to.clone(), excused);
        self.first_names.insert(to, names);
    }

    /// `moves` says that the command may have moved cases, or taken back the parts of a split.
    fn take_stock(&mut self, moves: bool) {
        let plays = self.project.files("saved-games").into_keys();
        let name = |file: String| {
            Some(file.strip_prefix("saved-games/")?.strip_suffix(".jsonl")?.to_owned())
        };
        let cases: BTreeSet<_> = plays.filter_map(name).collect();
        let gone: BTreeMap<_, _> =
            self.excused.extract_if(.., |case, _| moves && !cases.contains(case)).collect();
        self.demand(self.excused.keys().all(|case| cases.contains(case)), "a case has vanished");
        for case in
            cases.iter().filter(|case| !self.excused.contains_key(*case)).collect::<Vec<_>>()
        {
            self.first_names.insert(case.clone(), [case.clone()].into());
            let stem = |name: &str| name.rsplit('/').next().map(str::to_owned);
            match gone.iter().find(|(old, _)| stem(old) == stem(case)) {
                Some((_, faults)) => drop(self.excused.insert(case.clone(), faults.clone())),
                None => self.excuse(case, |_, _| true),
            }
        }
        let bugs = bugs(&self.project);
        let is_kept = |old: &Value| bugs.iter().any(|bug| bug["id"] == old["id"]);
        self.demand(self.bugs.iter().all(is_kept), "a bug has vanished");
        // Ids are random, so only the order of filing repeats from run to run.
        let place = |bug: &Value| self.bugs.iter().position(|old| old["id"] == bug["id"]);
        let mut bugs = bugs.clone();
        bugs.sort_by_key(|bug| (place(bug).unwrap_or(usize::MAX), bug["title"].to_string()));
        self.bugs = bugs;
    }

    fn check(&mut self) {
        let stored = self
            .project
            .files("reports")
            .into_values()
            .chain(self.project.files("saved-games").into_values());
        let stored = String::from_utf8_lossy(&stored.flatten().collect::<Vec<_>>()).into_owned();
        self.words
            .iter()
            .for_each(|it| self.demand(stored.contains(it), &format!("{it} has vanished")));
        let (_, run) = self.quiver("run -j 1");
        self.history.pop();
        // Each case is held to the rule by itself, since a whole run is seldom green.
        let cases = run["cases"].as_array().unwrap().iter();
        for case in cases.filter(|it| it["verdict"] == "passed" || it["verdict"] == "known") {
            let name = text(&case["name"]);
            let first = self
                .reached(name)
                .into_iter()
                .find(|(_, fault)| !self.excused[name].contains(fault));
            let Some((step, fault)) = first else { continue };
            let is_a_bugs =
                case["verdict"] == "known" && case["step"].as_u64() <= Some(step as u64);
            self.demand(is_a_bugs, &format!("{name} is green with {fault} at step {step}"));
        }
    }
}

#[test]
fn green_means_that_every_fault_is_known_or_was_accepted() {
    let seeds = std::env::var("MODEL_SEEDS").map_or(12, |count| count.parse().unwrap());
    let run = |seed: u64| {
        let mut model = Model {
            project: Project::fickle(),
            random: seed,
            live: BTreeSet::new(),
            excused: BTreeMap::new(),
            first_names: BTreeMap::new(),
            bugs: Vec::new(),
            words: Vec::new(),
            history: vec![format!("seed {seed}")],
        };
        // Each sequence begins with an open bug, as few would come to one by chance.
        let first = seed as usize % PLAYS.len();
        model.project.case("x", 0, PLAYS[first]);
        model.take_stock(false);
        model.live.insert(FAULTS[first]);
        model.switch_faults();
        model.quiver("bug new First --case north/x");
        model.take_stock(false);
        for _ in 0..COMMANDS {
            model.act();
            model.check();
        }
    };
    let failed: Vec<_> =
        (0..seeds).filter(|&seed| std::panic::catch_unwind(|| run(seed)).is_err()).collect();
    assert_eq!(failed, [0; 0], "these seeds fail");
}
