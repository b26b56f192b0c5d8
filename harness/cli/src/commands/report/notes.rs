//! The author's own words, which a report reads and never writes.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use quiver_replay::Project;
use quiver_system::text;
use quiver_tracker::figures::Period;

use crate::terminal::{inert, warn};

const FOLDER: &str = "reports/status";
const ENDING: &str = ".notes.md";

pub struct Notes {
    path: PathBuf,
    pub text: Option<String>,
}

impl Notes {
    /// A file that was named must exist; the usual one need not.
    pub fn find(project: &Project, period: Period, named: Option<&Path>) -> Result<Notes> {
        let stem =
            period.month().map_or_else(|| format!("{}_{}", period.from, period.to), String::from);
        let usual = project.root.join(FOLDER).join(stem + ENDING);
        let path = named.map_or(usual, Path::to_owned);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound && named.is_none() => Vec::new(),
            bytes => {
                bytes.with_context(|| format!("cannot read the notes in {}", path.display()))?
            }
        };
        let text::Text { text, encoding, is_guess, is_damaged } = text::decode(&bytes, None);
        if is_damaged || text.contains('\0') {
            bail!("{} is not text. Save it as UTF-8", path.display());
        } else if is_guess {
            warn(format_args!(
                "{} is not UTF-8, and was read as {}",
                path.display(),
                encoding.name()
            ));
        }
        let text = text.lines().map(inert).collect::<Vec<_>>().join("\n");
        Ok(Notes { path, text: Some(text.trim_end().to_owned()).filter(|text| !text.is_empty()) })
    }

    /// Refuses an output that is, or is named like, a file of notes.
    pub fn guard(&self, out: &Path) -> Result<()> {
        let real = out.canonicalize().unwrap_or_else(|_| out.to_owned());
        let is_ours = self.path.canonicalize().is_ok_and(|notes| notes == real);
        if is_ours || real.to_string_lossy().to_lowercase().ends_with(ENDING) {
            bail!(
                "{} is for your own words, and is never overwritten. Give --out another file",
                out.display()
            );
        }
        Ok(())
    }
}
