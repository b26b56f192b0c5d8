//! `quiver doctor`

use anyhow::Result;
use quiver_search::doctor::{Finding, Status, examine};
use serde::Serialize;

use crate::context::Context;
use crate::output::{Exit, Report};
use crate::remedies::sentence;
use crate::terminal::{Progress, Screen, Tone, plural};

/// Check how a game is connected, and say what to mend
#[derive(clap::Args)]
#[command(after_help = "Example:\n  quiver doctor --engine skirmish")]
pub struct Args {}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let project = context.project()?;
        let engines = context.engines(&project)?;
        let (mut findings, progress) = (Vec::new(), Progress::new("examining", engines.len()));
        for engine in engines {
            progress.say(&engine.name);
            findings.extend(examine(&project, &engine)?);
            progress.advance();
        }
        drop(progress);
        for finding in &mut findings {
            let next = finding.next.as_ref().map(|next| format!("{}.", sentence(next)));
            finding.remedy = finding.remedy.take().or(next);
        }
        context.finish(&Diagnosis { findings })
    }
}

#[derive(Serialize)]
struct Diagnosis {
    findings: Vec<Finding>,
}

impl Diagnosis {
    fn count(&self, status: Status) -> usize {
        self.findings.iter().filter(|finding| finding.status == status).count()
    }
}

impl Report for Diagnosis {
    fn show(&self, screen: &mut Screen) {
        for findings in self.findings.chunk_by(|a, b| a.engine == b.engine) {
            screen.toned(Tone::Strong, &findings[0].engine);
            for finding in findings {
                let (tone, sign) = match finding.status {
                    Status::Passed => (Tone::Good, '✓'),
                    Status::NotOffered => (Tone::Faint, '–'),
                    Status::Warning => (Tone::Warning, '!'),
                    Status::Failed => (Tone::Bad, '✗'),
                };
                let (first, rest) =
                    finding.message.split_once('\n').unwrap_or((&finding.message, ""));
                screen.spans(&[
                    (tone, &format_args!("  {sign} {:<12}", finding.check)),
                    (Tone::Plain, &first),
                ]);
                screen.block("                │ ", rest);
                screen.block("                ", finding.remedy.as_deref().unwrap_or_default());
            }
        }
        let (failed, warnings) = (self.count(Status::Failed), self.count(Status::Warning));
        screen.blank();
        screen.toned(
            if failed > 0 { Tone::Bad } else { Tone::Good },
            format_args!("{}, {}", plural(failed, "problem"), plural(warnings, "warning")),
        );
    }

    fn exit(&self) -> Exit {
        Exit::failed_if(self.count(Status::Failed) > 0)
    }
}
