//! Opening, editing, closing and reopening a bug, each with what that means for its cases.

use anyhow::{Result, bail, ensure};
use quiver_replay::corpus::CaseFile;
use quiver_replay::rewrite::{Mode, NewCase};
use quiver_replay::{Error, Project, Remedy};
use quiver_tracker::{Bug, BugId, Change, Closing, Date, Details, Ledger, Resolution, Writer};

use crate::inspection::{CaseState, Claim, Inspection};
use crate::known::{Known, is_fixed};
use crate::links::Links;
use crate::transaction::{Draft, Transaction};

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
    fn commit(transaction: Transaction, bug: BugId, cases: Vec<Inspection>) -> Result<Self> {
        let (ledger, changed) = transaction.commit()?;
        Ok(Self { bug, changed, ledger, cases, warnings: Vec::new() })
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
    let ledger = Ledger::read(&project.root)?;
    let links = Links::prepare(project, &ledger, twin(&ledger), cases)?;
    let mut transaction = Transaction::begin(project, "opening a bug".into(), Mode::Final)?;
    let writer = &mut transaction.writer;
    let id = twin(writer.ledger()).map_or_else(|| writer.open(details.clone()), Ok)?;
    let cases = links.stage(&mut transaction, id)?;
    Update::commit(transaction, id, cases)
}

pub fn edit(project: &Project, id: &str, edit: Edit) -> Result<Update> {
    let ledger = Ledger::read(&project.root)?;
    let id = ledger.find(id)?.id;
    let links = Links::prepare(project, &ledger, Some(id), &edit.link)?;
    let mut transaction = Transaction::begin(project, format!("editing bug {id}"), Mode::Final)?;
    transaction.writer.edit(id, edit.details)?;
    let mut warnings = Vec::new();
    for case in &edit.unlink {
        warnings.extend(unlink(&mut transaction, id, case, &edit.link)?);
    }
    let cases = links.stage(&mut transaction, id)?;
    if edit.closed.is_some() || edit.fixed_in.is_some() {
        correct(&mut transaction.writer, id, edit.closed, edit.fixed_in)?;
    }
    Ok(Update { warnings, ..Update::commit(transaction, id, cases)? })
}

/// Gives a warning if the case cannot stand without its bug. One that is to be linked again is
/// only taken off the ledger's list.
fn unlink(
    transaction: &mut Transaction,
    bug: BugId,
    name: &str,
    again: &[CaseFile],
) -> Result<Option<String>> {
    let listed = transaction.known.listings_of(bug).find(|listing| listing.listed == name);
    let listing = listed.or_else(|| transaction.known.listing(bug, name)).cloned();
    transaction.writer.unlink(bug, listing.as_ref().map_or(name, |it| &it.listed))?;
    let found = listing.and_then(|listing| listing.found);
    let found = found.filter(|(name, _)| again.iter().all(|file| file.name != *name));
    let Some((name, link)) = found else { return Ok(None) };
    let Ok(case) = CaseFile::new(transaction.project, name.clone()).load() else { return Ok(None) };
    let new = NewCase { unlink: vec![link.bug], ..NewCase::same_as(&case) };
    let is_pending = case.expected.is_pending();
    transaction.stage(Draft::Stored(case.into(), Some(new.into())), None)?;
    Ok(is_pending.then(|| format!(
        "{name} has no expectations from its failure on, so it is invalid without a bug. Link it to another, or delete its files"
    )))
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
    let change = |writer: &mut Writer, bug: &Bug| {
        // `run` asks for this when the case of a bug that was given up on passes after all.
        if is_a_fix && !is_fixed(bug) && !bug.is_duplicate() && bug.is_reproduced() {
            writer.reopen(bug.id, None, date)?;
        }
        Ok(writer.close(bug.id, closing.clone(), date)?)
    };
    let (ledger, bug) = rehearse(project, id, change)?;
    let claim = if is_a_fix && !is_fixed(&bug) { Claim::Fixed } else { Claim::None };
    let cases = Inspection::of_bug(project, &Known::of(project, &ledger), bug.id, claim)?;
    if is_a_fix && !cases.iter().all(Inspection::passes) {
        return Ok(Err(NotFixed { bug, cases }));
    }
    // A fixed bug keeps its failures, to say what it was. Giving up excuses no new failure.
    let store = |case: &mut Inspection, transaction: &Transaction| match is_a_fix
        || case.fails_otherwise()
    {
        true => case.keep(transaction, is_a_fix),
        false => case.record(transaction, bug.id),
    };
    let transaction =
        Transaction::begin(project, format!("closing bug {}", bug.id), Mode::Restorable)?;
    finish(transaction, &bug, change, cases, store).map(Ok)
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
        false => Inspection::of_bug(project, &Known::of(project, &ledger), bug.id, Claim::None)?,
    };
    let transaction =
        Transaction::begin(project, format!("reopening bug {}", bug.id), Mode::Final)?;
    finish(transaction, &bug, change, cases, |case, transaction| case.record(transaction, bug.id))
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
        cases = Inspection::of_bug(project, &Known::of(project, &ledger), bug.id, Claim::Fixed)?;
    }
    for case in &cases {
        match &case.state {
            CaseState::Passes => {}
            CaseState::Unusable(problem) => {
                return Err(anyhow::Error::from(Error::from(problem.clone()))
                    .context(case.name().to_owned()));
            }
            CaseState::Fails(_) | CaseState::Flaky(_) => {
                let problem =
                    format!("{} still fails, but bug {} is closed as fixed", case.name(), heir.id);
                Err(Error::Usage(problem).remedy(Remedy::Reopen { bug: heir.id.to_string() }))?
            }
        }
    }
    let transaction =
        Transaction::begin(project, format!("closing bug {}", bug.id), Mode::Restorable)?;
    finish(transaction, &bug, change, cases, |case, transaction| case.keep(transaction, true))
}

/// Tries a change without storing it, so that a bad date stops a command before it replays a case.
/// Gives the ledger and the bug as they are.
fn rehearse(
    project: &Project,
    id: &str,
    change: impl Fn(&mut Writer, &Bug) -> Result<()>,
) -> Result<(Ledger, Bug)> {
    let mut rehearsal = Writer::under_lock(&project.root)?;
    let (ledger, bug) = (rehearsal.ledger().clone(), rehearsal.ledger().find(id)?.clone());
    change(&mut rehearsal, &bug)?;
    Ok((ledger, bug))
}

fn finish(
    mut transaction: Transaction,
    bug: &Bug,
    change: impl Fn(&mut Writer, &Bug) -> Result<()>,
    mut cases: Vec<Inspection>,
    store: impl Fn(&mut Inspection, &Transaction) -> Result<()>,
) -> Result<Update> {
    ensure!(
        transaction.writer.ledger().find(bug.id.as_str())?.cases == bug.cases,
        "the cases of bug {} changed while they were replayed. Repeat the command",
        bug.id
    );
    change(&mut transaction.writer, bug)?;
    cases.iter_mut().try_for_each(|case| store(case, &transaction))?;
    Update::commit(transaction, bug.id, cases)
}
