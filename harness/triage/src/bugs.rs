//! Opening, editing, closing and reopening a bug, each with what that means for its cases.

use anyhow::{Result, bail, ensure};
use quiver_replay::Project;
use quiver_replay::corpus::CaseFile;
use quiver_tracker::{Bug, BugId, Change, Closing, Date, Details, Ledger, Resolution, Writer};

use crate::finder::CaseFinder;
use crate::inspection::{CaseState, Claim, Inspection};
use crate::known::is_fixed;
use crate::ledger_writer;
use crate::links::Links;

/// What was done to a bug.
pub struct Update {
    pub bug: BugId,
    pub changed: bool,
    /// As it is now.
    pub ledger: Ledger,
    pub cases: Vec<Inspection>,
    pub warnings: Vec<String>,
}

/// A bug that stays open, because these cases do not all pass.
pub struct NotFixed {
    pub bug: Bug,
    pub cases: Vec<Inspection>,
}

#[derive(Default)]
pub struct Edit {
    pub details: Details,
    pub link: Vec<CaseFile>,
    /// Cases by their old names or their present ones.
    pub unlink: Vec<String>,
    pub closed: Option<Date>,
    pub fixed_in: Option<String>,
}

impl Update {
    fn commit(writer: Writer, bug: BugId, cases: Vec<Inspection>) -> Result<Self> {
        let changed = writer.has_changes();
        Ok(Self { bug, changed, ledger: writer.commit()?, cases, warnings: Vec::new() })
    }
}

/// Opens a bug, unless this is a repeat of a command that has opened it today.
pub fn open(project: &Project, details: Details, cases: &[CaseFile]) -> Result<Update> {
    let twin = |ledger: &Ledger| {
        let opening = Change::Opened(Details { reported: None, ..details.clone() });
        let day = Some(details.reported.unwrap_or_else(Date::today));
        let is_twin = |bug: &&Bug| {
            bug.is_open()
                && bug.events.first().is_some_and(|it| it.change == opening && it.date == day)
                && bug.cases.len() <= cases.len()
                && cases.iter().all(|case| bug.link(&case.name).is_some())
        };
        ledger.bugs().find(is_twin).map(|bug| bug.id)
    };
    let links = Links::prepare(project, twin(&Ledger::read(&project.root)?), cases)?;
    let mut writer = ledger_writer(project)?;
    let id = twin(writer.ledger()).map_or_else(|| writer.open(details.clone()), Ok)?;
    let cases = links.pin(&mut writer, id)?;
    Update::commit(writer, id, cases)
}

pub fn edit(project: &Project, id: &str, edit: Edit) -> Result<Update> {
    let ledger = Ledger::read(&project.root)?;
    let (bug, finder) = (ledger.find(id)?, CaseFinder::new(project, &ledger));
    let (mut unlinked, mut warnings) = (Vec::new(), Vec::new());
    for case in &edit.unlink {
        let link = finder.link(bug, case);
        let left = link.and_then(|link| finder.find(link)?.load().ok());
        warnings.extend(left.filter(|case| case.expected.is_pending()).map(|case| {
            format!(
                "{} has no expectations from its failure on, so it is invalid without a bug. Link it to another, or delete its files",
                case.file.name
            )
        }));
        unlinked.push(link.map_or(case, |link| &link.case));
    }
    let links = Links::prepare(project, Some(bug.id), &edit.link)?;
    let mut writer = ledger_writer(project)?;
    writer.edit(bug.id, edit.details)?;
    unlinked.iter().try_for_each(|case| writer.unlink(bug.id, case))?;
    let cases = links.pin(&mut writer, bug.id)?;
    if edit.closed.is_some() || edit.fixed_in.is_some() {
        correct(&mut writer, bug.id, edit.closed, edit.fixed_in)?;
    }
    Ok(Update { warnings, ..Update::commit(writer, bug.id, cases)? })
}

fn correct(
    writer: &mut Writer,
    id: BugId,
    date: Option<Date>,
    version: Option<String>,
) -> Result<()> {
    let stated = writer.ledger().get(id).and_then(|bug| bug.closing().cloned());
    let stated = stated.ok_or(quiver_tracker::Error::NotClosed(id))?;
    if version.is_some() && stated.resolution != Resolution::Fixed {
        bail!("bug {id} was closed as {}. Reopen it, then close it as fixed", stated.resolution);
    }
    let closing = Closing {
        version: version.or(stated.version).filter(|version| !version.is_empty()),
        estimated: stated.estimated && date.is_none(),
        ..stated
    };
    Ok(writer.correct(id, closing, date)?)
}

/// Closes a bug. As fixed, it closes only if the checks that failed all ran again and passed.
pub fn close(
    project: &Project,
    id: &str,
    closing: Closing,
    date: Option<Date>,
) -> Result<Result<Update, NotFixed>> {
    let is_a_fix = closing.resolution == Resolution::Fixed;
    ensure!(
        closing.resolution != Resolution::Duplicate,
        "a duplicate needs its original. Use `quiver bug duplicate ID ORIGINAL`"
    );
    let change = |writer: &mut Writer, bug: &Bug| {
        // `run` asks for this when the case of a bug that was given up on passes after all.
        if is_a_fix && !is_fixed(bug) && !bug.is_duplicate() && bug.is_reproduced() {
            writer.reopen(bug.id, None, date)?;
        }
        Ok(writer.close(bug.id, closing.clone(), date)?)
    };
    let (ledger, bug) = rehearse(project, id, change)?;
    let claim = if is_a_fix && !is_fixed(&bug) { Claim::Fixed } else { Claim::None };
    let cases = Inspection::of_bug(project, &ledger, &bug, claim)?;
    if is_a_fix && !cases.iter().all(Inspection::passes) {
        return Ok(Err(NotFixed { bug, cases }));
    }
    // A fixed bug keeps its failures, to say what it was. Giving up excuses no new failure.
    let keeps_its_failure = |case: &Inspection| is_a_fix || case.fails_otherwise();
    finish(project, &bug, cases, keeps_its_failure, change).map(Ok)
}

/// A case that still passes loses its failure, or `run` would ask for the bug to be closed again.
pub fn reopen(
    project: &Project,
    id: &str,
    note: Option<String>,
    date: Option<Date>,
) -> Result<Update> {
    let change = |writer: &mut Writer, bug: &Bug| Ok(writer.reopen(bug.id, note.clone(), date)?);
    let (ledger, bug) = rehearse(project, id, change)?;
    let cases = match bug.is_open() {
        true => Vec::new(),
        false => Inspection::of_bug(project, &ledger, &bug, Claim::None)?,
    };
    finish(project, &bug, cases, |_| false, change)
}

/// Closes a bug as the duplicate of another, which gains its cases.
pub fn duplicate(project: &Project, id: &str, original: &str) -> Result<Update> {
    let change = |writer: &mut Writer, bug: &Bug| {
        let original = writer.ledger().find(original)?.id;
        Ok(writer.duplicate(bug.id, original)?)
    };
    let (ledger, bug) = rehearse(project, id, change)?;
    let heir = ledger.original_of(ledger.find(original)?);
    let mut cases = Vec::new();
    // The cases of a fixed bug must pass, and these are about to join them.
    if is_fixed(heir) && !bug.is_duplicate() && !is_fixed(&bug) {
        cases = Inspection::of_bug(project, &ledger, &bug, Claim::Fixed)?;
    }
    for case in &cases {
        match &case.state {
            CaseState::Passes => {}
            CaseState::Unusable(problem) => bail!("{}: {problem}", case.name()),
            CaseState::Fails(_) | CaseState::Flaky(_) => bail!(
                "{} still fails, but bug {id} is closed as fixed. If they are one bug, run `quiver bug reopen {id}` first",
                case.name(),
                id = heir.id
            ),
        }
    }
    finish(project, &bug, cases, |_| true, change)
}

/// Tries a change without storing it, so that a bad date stops a command before it writes a case.
/// Gives the ledger as it would be, and the bug as it is.
fn rehearse(
    project: &Project,
    id: &str,
    change: impl Fn(&mut Writer, &Bug) -> Result<()>,
) -> Result<(Ledger, Bug)> {
    let mut rehearsal = Writer::under_lock(&project.root)?;
    let bug = rehearsal.ledger().find(id)?.clone();
    change(&mut rehearsal, &bug)?;
    Ok((rehearsal.ledger().clone(), bug))
}

fn finish(
    project: &Project,
    bug: &Bug,
    mut cases: Vec<Inspection>,
    keeps_its_failure: impl Fn(&Inspection) -> bool,
    change: impl Fn(&mut Writer, &Bug) -> Result<()>,
) -> Result<Update> {
    cases.iter_mut().try_for_each(|case| case.store(project))?;
    let mut writer = ledger_writer(project)?;
    ensure!(
        writer.ledger().find(bug.id.as_str())?.cases == bug.cases,
        "the cases of bug {} changed while they were replayed. Repeat the command",
        bug.id
    );
    change(&mut writer, bug)?;
    let heir = writer.ledger().original_of(writer.ledger().find(bug.id.as_str())?).id;
    for case in &cases {
        let update = if keeps_its_failure(case) { Inspection::follow } else { Inspection::pin };
        update(case, &mut writer, heir)?;
    }
    Update::commit(writer, bug.id, cases)
}
