//! Temporary projects, and what commands cost in them. Linux only: it reads `/proc`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

const QUIVER: &str = env!("CARGO_BIN_EXE_quiver-under-test");
pub const FAULTY: &str = env!("CARGO_BIN_EXE_faulty");

const ROUNDS: usize = 5;
const TICKS_A_SECOND: f64 = 100.0;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub wall: f64,
    /// Of the command and all that it started.
    pub cpu: f64,
}

/// The best of each, since a shared host only ever adds time. Their rounds are interleaved.
pub fn side_by_side<const N: usize>(work: [&dyn Fn() -> Cost; N]) -> [Cost; N] {
    let rounds: Vec<_> = (0..ROUNDS).map(|_| work.map(|work| work())).collect();
    let least = |figure: &dyn Fn(&[Cost; N]) -> f64| {
        rounds.iter().map(figure).fold(f64::INFINITY, f64::min)
    };
    std::array::from_fn(|at| Cost {
        wall: least(&|round| round[at].wall),
        cpu: least(&|round| round[at].cpu),
    })
}

pub fn measure(command: &mut Command, code: i32) -> Cost {
    let (began, cpu) = (Instant::now(), children_cpu());
    let status = command.stdout(Stdio::null()).status().unwrap();
    assert_eq!(status.code(), Some(code), "{command:?}");
    Cost { wall: began.elapsed().as_secs_f64(), cpu: children_cpu() - cpu }
}

fn children_cpu() -> f64 {
    cpu_from_field(13)
}

pub fn own_cpu() -> f64 {
    cpu_from_field(11)
}

fn cpu_from_field(field: usize) -> f64 {
    let stat = fs::read_to_string("/proc/self/stat").unwrap();
    let user_and_system = stat.rsplit(')').next().unwrap().split_whitespace().skip(field).take(2);
    user_and_system.map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>() / TICKS_A_SECOND
}

pub fn bytes_under(path: &Path) -> u64 {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| bytes_under(&entry.unwrap().path())).sum(),
        Err(_) => path.metadata().unwrap().len(),
    }
}

pub fn quiver_in(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(QUIVER);
    command.args(line.split_whitespace()).current_dir(folder);
    command
}

/// A project with one engine.
pub struct Lab {
    engine: &'static str,
    folder: TempDir,
    command: Vec<String>,
    table: String,
}

impl Lab {
    pub fn new(command: &[&str], table: &str) -> Self {
        Self::named("game", command, table)
    }

    /// This repository's cases of the wargame, in their usual place, since some setups name it.
    pub fn wargame() -> Self {
        let lab = Self::named("wargame", &[FAULTY, "wargame"], "").with_cases_of(&repository());
        // A fixed bug's case may run the audit that found it, which is no part of a plain replay.
        let bugs = ["saved-games", "-name", "bug-*", "-delete"];
        measure(Command::new("find").args(bugs).current_dir(lab.root()), 0);
        lab
    }

    fn named(engine: &'static str, command: &[&str], table: &str) -> Self {
        let command = command.iter().map(|word| word.to_string()).collect();
        let lab =
            Self { engine, folder: TempDir::new().unwrap(), command, table: table.to_owned() };
        lab.configure(&lab.command);
        lab
    }

    pub fn horde(units: usize, cases: usize, steps: usize) -> Self {
        Self::new(&[FAULTY, "horde"], &format!("setups = [{{ units = {units} }}]"))
            .recorded(cases, steps)
    }

    pub fn recorded(self, cases: usize, steps: usize) -> Self {
        self.quiver(&format!("record --games {cases} --steps {steps} --seed 1"), 0);
        self
    }

    fn with_cases_of(self, project: &Path) -> Self {
        let cases = project.join("saved-games").join(self.engine);
        let corpus = self.root().join("saved-games");
        let _ = fs::remove_dir_all(&corpus);
        fs::create_dir(&corpus).unwrap();
        measure(Command::new("cp").arg("-r").arg(cases).arg(corpus), 0);
        self
    }

    /// The same cases, with one more argument for the engine and one more line in its table.
    pub fn variant(&self, argument: &str, line: &str) -> Self {
        let command: Vec<_> = self.command.iter().map(String::as_str).chain([argument]).collect();
        Self::named(self.engine, &command, &format!("{}\n{line}", self.table))
            .with_cases_of(self.root())
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn quiver(&self, line: &str, code: i32) -> Cost {
        measure(&mut quiver_in(self.root(), line), code)
    }

    /// The engine alone, fed from a file the requests that a run makes, its replies discarded.
    pub fn floor(&self) -> Cost {
        let requests = self.root().join("requests");
        if !requests.exists() {
            let tee = ["sh", "-c", "tee -a requests | \"$@\"", "sh"].map(String::from);
            self.configure(&[&tee[..], &self.command].concat());
            self.quiver("run -j 1", 0);
            self.configure(&self.command);
        }
        let mut engine = Command::new(&self.command[0]);
        measure(
            engine
                .args(&self.command[1..])
                .current_dir(self.root())
                .stdin(File::open(requests).unwrap()),
            0,
        )
    }

    /// Quiver's own peak resident memory in MB, without its engines'.
    pub fn peak_memory(&self, line: &str) -> f64 {
        let mut quiver = quiver_in(self.root(), line).stdout(Stdio::null()).spawn().unwrap();
        let mut peak_kib = 0.0;
        while quiver.try_wait().unwrap().is_none() {
            let status =
                fs::read_to_string(format!("/proc/{}/status", quiver.id())).unwrap_or_default();
            let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
            peak_kib = line
                .and_then(|line| line.split_whitespace().next()?.parse().ok())
                .unwrap_or(peak_kib);
            std::thread::sleep(Duration::from_millis(1));
        }
        peak_kib * 1024.0 / 1e6
    }

    fn configure(&self, command: &[String]) {
        let config = format!("[engines.{}]\ncommand = {command:?}\n{}\n", self.engine, self.table);
        fs::write(self.root().join("quiver.toml"), config).unwrap();
    }
}
