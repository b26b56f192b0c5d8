//! The play file that a beta build keeps as a tester plays.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use crate::wire::Save;
use crate::writer;

/// Appends each decision to a play file, so that a crash loses nothing.
///
/// Call [`decision`](Self::decision) before applying it: the one that crashes matters most.
#[derive(Debug)]
pub struct Journal {
    file: File,
}

#[derive(Serialize)]
struct Header<'a, S> {
    quiver: u32,
    version: &'a str,
    #[serde(flatten)]
    start: S,
}

#[derive(Serialize)]
struct Setup<S> {
    setup: S,
    seed: u64,
}

#[derive(Serialize)]
struct Reseeded {
    #[serde(flatten)]
    save: Save,
    seed: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Line<D> {
    Decision(D),
    Undo(bool),
}

impl Journal {
    /// Begins the journal of a new game, played on `version`. Fails if the file exists.
    pub fn start(
        path: impl AsRef<Path>,
        version: &str,
        setup: impl Serialize,
        seed: u64,
    ) -> io::Result<Self> {
        Self::create(path.as_ref(), 1, version, Setup { setup, seed })
    }

    /// Begins the journal of a game loaded from `save`. Fails if the file exists.
    pub fn load(path: impl AsRef<Path>, version: &str, save: &[u8]) -> io::Result<Self> {
        Self::create(path.as_ref(), 1, version, Save::from(save.to_vec()))
    }

    /// Like [`load`](Self::load), for a game that seeds its generator anew after loading.
    pub fn load_with_seed(
        path: impl AsRef<Path>,
        version: &str,
        save: &[u8],
        seed: u64,
    ) -> io::Result<Self> {
        Self::create(path.as_ref(), 2, version, Reseeded { save: save.to_vec().into(), seed })
    }

    /// Records a decision that is about to be applied.
    pub fn decision(&mut self, decision: impl Serialize) -> io::Result<()> {
        self.append(Line::Decision(decision))
    }

    /// Records that the last decision is about to be taken back.
    pub fn undo(&mut self) -> io::Result<()> {
        self.append(Line::<()>::Undo(true))
    }

    fn create(path: &Path, format: u32, version: &str, start: impl Serialize) -> io::Result<Self> {
        let header = encode(Header { quiver: format, version, start })?;
        let mut file = File::create_new(path)?;
        file.write_all(&header)?;
        Ok(Self { file })
    }

    fn append(&mut self, line: impl Serialize) -> io::Result<()> {
        self.file.write_all(&encode(line)?)
    }
}

fn encode(line: impl Serialize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    writer::append(&mut bytes, &line)?;
    bytes.push(b'\n');
    Ok(bytes)
}
