//! Annotations and the step summary, for a run under GitHub Actions.

use std::io::{self, Write};
use std::path::Path;

use quiver_upkeep::causes::Cause;

use crate::context::Context;
use crate::output::Exit;
use crate::results::{Run, title};
use crate::terminal::{Screen, clip, inert, inert_lines, plural, thousands, warn};

/// GitHub shows ten annotations of a level for a step, and cuts each at 4,096 characters.
const MOST_ANNOTATIONS: usize = 10;
const LONGEST_MESSAGE: usize = 3500;
const LONGEST_TITLE: usize = 200;
/// GitHub drops the whole of a step's summary if it is any longer.
const SUMMARY_BYTES: usize = 1 << 20;
const CAUSES_IN_SUMMARY: usize = 20;
const KNOWN_IN_SUMMARY: usize = 20;

pub fn is_watching() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

pub fn report(context: &Context, run: &Run) {
    let causes = run.results.causes();
    let commands = annotations(run, &causes).concat();
    // The runner reads both streams.
    let _ = if context.json {
        io::stderr().write_all(commands.as_bytes())
    } else {
        io::stdout().write_all(commands.as_bytes())
    };
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return;
    };
    if let Err(error) = append(Path::new(&path), &summary(run, &causes)) {
        warn(format_args!("cannot write the step summary to {}: {error}", path.display()));
    }
}

fn annotations(run: &Run, causes: &[Cause]) -> Vec<String> {
    let checks = &run.results.checks;
    let unchecked = checks.headline().map(|headline| {
        error(&[("title", &headline)], &Screen::capture(|screen| checks.show(screen)))
    });
    let room = MOST_ANNOTATIONS - unchecked.iter().count();
    let shown = if causes.len() > room { room - 1 } else { causes.len() };
    let mut commands: Vec<_> = causes[..shown]
        .iter()
        .map(|cause| {
            let (example, _) = cause.example();
            let file = run.file_in_repository(example);
            let properties = [
                ("file", &*file),
                ("title", &clip(&format!("{}: {}", title(cause), cause.shared), LONGEST_TITLE)),
            ];
            let [account, next] = run.account(cause);
            let room = LONGEST_MESSAGE.saturating_sub(next.len() + 2);
            error(&properties, &format!("{}\n{next}", clip(account.trim_end(), room)))
        })
        .collect();
    let rest = match causes.len() - shown {
        0 => run.fails_by_itself().then(|| run.verdict()),
        count => {
            let more = plural(count, "more cause");
            Some(format!("{}. The log has {more}:\n{}", run.verdict(), titles(&causes[shown..])))
        }
    };
    commands.extend(unchecked);
    commands.extend(rest.map(|message| error(&[("title", &run.title())], &message)));
    commands
}

/// A line for each, the rarest first, since a long list may be cut short.
fn titles(causes: &[Cause]) -> String {
    let line = |cause: &Cause| {
        inert(&format!("{}: {}  [{}]", title(cause), cause.shared, cause.id)) + "\n"
    };
    causes.iter().rev().map(line).collect()
}

/// One line, in which nothing given can end the command or begin another.
fn error(properties: &[(&str, &str)], message: &str) -> String {
    let data = |text: &str| inert_lines(text).replace('%', "%25").replace('\n', "%0A");
    let property = |(name, value): &(&str, &str)| {
        format!("{name}={}", data(value).replace(':', "%3A").replace(',', "%2C"))
    };
    let properties: Vec<_> = properties.iter().map(property).collect();
    format!(
        "::error {}::{}\n",
        properties.join(","),
        data(&clip(message.trim_end(), LONGEST_MESSAGE))
    )
}

/// Markdown in parts, the most important first. Text from outside quiver is only ever in fences.
fn summary(run: &Run, causes: &[Cause]) -> Vec<String> {
    let sign = if run.exit == Exit::Fine { '✓' } else { '✗' };
    let counts = run.counts().into_iter().map(|(verdict, n)| format!("{} {verdict}", thousands(n)));
    let compared = format!("{} compared", plural(run.results.compared(), "step"));
    let figures = counts.chain([compared]).collect::<Vec<_>>().join(" · ");
    let mut parts =
        vec![format!("\n## {sign} {}: {}\n\n{figures}\n\n", run.title(), run.verdict())];
    if !run.remarks.is_empty() {
        parts.push(fenced(
            &run.remarks.iter().map(|remark| inert(remark) + "\n").collect::<String>(),
        ));
    }
    if let Some(headline) = run.results.checks.headline() {
        let text = Screen::capture(|screen| run.results.checks.show(screen));
        parts.push(format!("### {headline}\n\n{}", fenced(&text)));
    }
    for cause in causes.iter().take(CAUSES_IN_SUMMARY) {
        let shared = inert(&clip(&cause.shared, LONGEST_TITLE));
        let text =
            fenced(&format!("{shared}  [{}]\n\n{}", inert(&cause.id), run.account(cause).concat()));
        parts.push(format!("### {}\n\n{text}", plural(cause.members.len(), "failing case")));
    }
    if causes.len() > CAUSES_IN_SUMMARY {
        let rest = &causes[CAUSES_IN_SUMMARY..];
        parts.push(format!("And {}.\n\n", plural(rest.len(), "more cause")));
        parts.push(fenced(&titles(rest)));
    }
    let known = run.known();
    if !known.is_empty() {
        let lines = known.iter().take(KNOWN_IN_SUMMARY).map(|(case, bug)| {
            inert(&format!("{}  bug {}", case.name, clip(bug, LONGEST_TITLE))) + "\n"
        });
        let heading = plural(known.len(), "known failure");
        parts.push(format!("### {heading}\n\n{}", fenced(&lines.collect::<String>())));
    }
    parts
}

/// A code block whose fence is longer than any that the text holds.
fn fenced(text: &str) -> String {
    const SHORTEST_FENCE: usize = 3;
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(SHORTEST_FENCE.max(longest + 1));
    format!("{fence}text\n{}\n{fence}\n\n", text.trim_end())
}

/// Adds as many parts as fit beside what the step has already written.
fn append(path: &Path, parts: &[String]) -> io::Result<()> {
    let mut file = std::fs::File::options().create(true).append(true).open(path)?;
    let mut bytes = usize::try_from(file.metadata()?.len()).unwrap_or(SUMMARY_BYTES);
    for part in parts {
        bytes += part.len();
        if bytes > SUMMARY_BYTES {
            break;
        }
        file.write_all(part.as_bytes())?;
    }
    Ok(())
}
