//! Keeps the ledger in step with cases that are repaired or migrated.

use std::collections::HashMap;

use anyhow::Result;
use quiver_replay::Project;
use quiver_tracker::{Details, Ledger};
use quiver_upkeep::migrate::{Migrated, Migration, PhaseRename};
use quiver_upkeep::repair::Repair;

use crate::{Known, Rewritten, ledger_writer};

impl Known {
    /// Writes a repaired case, and moves the failures that its bugs record to their new steps.
    pub fn write_repair(&self, project: &Project, repair: &Repair) -> Result<()> {
        repair.write(project)?;
        let case =
            Rewritten { case: &repair.case.file.name, was: &repair.case.play, play: &repair.play };
        self.move_failures(project, &[case], |_, pinned| {
            pinned.step = repair.failing_step(pinned.step)
        })
    }

    /// Respells what bugs record of cases that are already migrated, and gives the number of bugs
    /// whose phase is renamed. Those are all the ledger's, or only those of these cases.
    pub fn follow_migration(
        mut self,
        project: &Project,
        migration: &Migration,
        cases: &[Migrated],
        is_whole_project: bool,
        dry_run: bool,
    ) -> Result<usize> {
        let of_cases: Vec<_> =
            cases.iter().flat_map(|one| self.bugs_of(&one.case.file.name)).collect();
        let ledger = Ledger::read(&project.root)?;
        let chosen = ledger.bugs().filter(|bug| is_whole_project || of_cases.contains(&bug.id));
        let renamed = chosen.filter_map(|bug| {
            Some((bug.id, PhaseRename::of(&migration.phases, bug.phase.as_ref()?)?))
        });
        let renamed: Vec<_> = renamed.collect();
        if dry_run {
            return Ok(renamed.len());
        }

        let links = cases.iter().filter_map(|one| {
            Some((one.file.name.clone(), self.links.remove(&one.case.file.name)?))
        });
        self.links = links.collect();
        let by_name: HashMap<_, _> =
            cases.iter().map(|one| (one.file.name.as_str(), one)).collect();
        let rewritten = cases.iter().map(|one| Rewritten {
            case: &one.file.name,
            was: &one.case.play,
            play: &one.play,
        });
        self.move_failures(project, &rewritten.collect::<Vec<_>>(), |case, pinned| {
            pinned.detail = by_name[case].respell(migration, pinned.step, &pinned.detail);
            pinned.step = by_name[case].new_step(pinned.step);
            pinned.phase =
                PhaseRename::of(&migration.phases, &pinned.phase).unwrap_or(pinned.phase.clone());
        })?;
        if !renamed.is_empty() {
            let mut writer = ledger_writer(project)?;
            for (id, phase) in &renamed {
                writer.edit(*id, Details { phase: Some(phase.clone()), ..Details::default() })?;
            }
            writer.commit()?;
        }
        Ok(renamed.len())
    }
}
