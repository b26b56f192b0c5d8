//! `quiver --help`: the commands under the jobs that they serve, the daily ones first.

use clap::Command;

const JOBS: [(&str, &[&str]); 7] = [
    ("Every day", &["run", "review", "accept", "repro", "bug"]),
    ("Connect a game", &["init", "doctor", "add", "record"]),
    ("Look into a case", &["show", "try", "debug", "export", "find", "bisect"]),
    ("Carry cases over a change", &["migrate", "repair", "cut", "resave", "split", "restore"]),
    ("Look for bugs", &["coverage", "audit", "explore", "shrink"]),
    ("Report", &["report", "release", "diff", "merge"]),
    ("Other", &["wargame", "completions"]),
];

/// Clap has one heading for all commands, so the list goes into its template.
pub fn with_overview(quiver: Command) -> Command {
    let (header, literal) = (*quiver.get_styles().get_header(), *quiver.get_styles().get_literal());
    let mut list = String::new();
    for (job, names) in JOBS {
        list += &format!("{header}{job}:{header:#}\n");
        for name in names {
            let about = quiver.find_subcommand(name).and_then(Command::get_about);
            list += &format!(
                "  {literal}{name:<12}{literal:#} {}\n",
                about.cloned().unwrap_or_default()
            );
        }
        list += "\n";
    }
    let options = format!("{header}Options:{header:#}\n{{options}}");
    quiver.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{options}{{after-help}}"
    ))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_is_listed_once_and_fits_on_its_line() {
        let quiver = crate::commands::Cli::command();
        let shown = || quiver.get_subcommands().filter(|command| !command.is_hide_set());
        let mut commands: Vec<_> = shown().map(Command::get_name).collect();
        let mut listed = JOBS.map(|(_, names)| names).concat();
        commands.sort_unstable();
        listed.sort_unstable();
        assert_eq!(commands, listed);
        let is_long = |command: &&Command| command.get_about().unwrap().to_string().len() > 65;
        assert_eq!(shown().filter(is_long).map(Command::get_name).collect::<Vec<_>>(), [""; 0]);
    }
}
