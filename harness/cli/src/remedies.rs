//! The libraries' remedies, as sentences with the commands to type.

use quiver_replay::words::shell_word;
use quiver_replay::{Error, Problem, Remedy};

/// A problem, and then each of its remedies.
pub fn explain(problem: &Problem) -> String {
    with_remedies(&problem.what, &problem.remedies)
}

/// An error with its causes, and then the remedies that any of them gives.
pub fn explain_error(error: &anyhow::Error) -> String {
    let own = error.chain().filter_map(|cause| cause.downcast_ref::<Error>());
    with_remedies(&format!("{error:#}"), &own.flat_map(Error::remedies).collect::<Vec<_>>())
}

pub fn with_remedies(what: &str, remedies: &[Remedy]) -> String {
    let between = if what.contains('\n') { "\n" } else { ". " };
    let sentences: Vec<_> = remedies.iter().map(sentence).collect();
    match sentences.is_empty() {
        true => what.to_owned(),
        false => format!("{}{between}{}", what.trim_end_matches('.'), sentences.join(". ")),
    }
}

pub fn sentence(remedy: &Remedy) -> String {
    let word = |text: &Option<String>| {
        text.as_deref().map(|text| format!(" {}", shell_word(text))).unwrap_or_default()
    };
    match remedy {
        Remedy::Init => "Run `quiver init`, or name the project with -C".into(),
        Remedy::RenewHelper => {
            "Give it the current helper, which `quiver init --language` writes in an empty folder"
                .into()
        }
        Remedy::Doctor => "Run `quiver doctor`".into(),
        Remedy::Audit { case, check } => {
            let check = check.as_ref().map(|it| format!(" --check {it}")).unwrap_or_default();
            format!("Run `quiver audit{}{check}`", word(case))
        }
        Remedy::Record => "Make some from saves with `quiver add FOLDER`, or with `quiver record --games 20`".into(),
        Remedy::Add => "Make cases of plays or saves with `quiver add`".into(),
        Remedy::Replace { play } => {
            format!("`quiver add --replace {}` records it anew", shell_word(play))
        }
        Remedy::Run { case } => format!("Run `quiver run{}`, and read what changed", word(case)),
        Remedy::Repair { case } => {
            format!("If that is meant, `quiver repair {}` carries it over", shell_word(case))
        }
        Remedy::Insert => "Give the decision that it needs with --insert".into(),
        Remedy::MoreTime => "Give --seconds more".into(),
        Remedy::PlayOn => "`quiver repair --play-on` keeps what it can, and a bot plays the rest".into(),
        Remedy::Cut { case } => format!("`quiver cut {}` ends the play there", shell_word(case)),
        Remedy::Rename { old, new } => {
            format!("Run `quiver migrate --rename {}` first", shell_word(&format!("{old}={new}")))
        }
        Remedy::Respell => "If they are spelt otherwise now, run `quiver migrate --decision`".into(),
        Remedy::BisectACause => "To see past other differences, run `quiver run` and give bisect its --cause".into(),
        Remedy::Repro => "Give the play to `quiver repro`".into(),
        Remedy::ExportRequests => {
            "Or write the requests with `quiver export CASE --requests FILE`, and make that file the engine's input in your debugger".into()
        }
        Remedy::Link { bug, case } => format!(
            "If this is how the bug now shows, run `quiver bug edit {bug} --case {}`",
            shell_word(case)
        ),
        Remedy::Forget { bug, case } => format!(
            "If it is meant, let the bug forget the failure with `quiver bug edit {bug} --case {}`",
            shell_word(case)
        ),
        Remedy::Unlink { bug, case } => format!(
            "If the case no longer belongs to the bug, run `quiver bug edit {bug} --unlink {}`",
            shell_word(case)
        ),
        Remedy::Reopen { bug } => format!("If the bug is back, run `quiver bug reopen {bug}`"),
        Remedy::Close { bug } => format!("If the bug is fixed, run `quiver bug close {bug}` first"),
    }
}
