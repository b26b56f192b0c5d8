//! Lines of inert text, coloured only on a terminal that wants it.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, Write};
use std::rc::Rc;
use std::sync::OnceLock;

use console::Style;
use quiver_replay::Verdict;
use tabled::builder::Builder;
use tabled::settings::object::Columns;
use tabled::settings::{Alignment, Padding};

use super::inert;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Strong,
    Faint,
    Good,
    Warning,
    Bad,
}

pub struct Screen {
    out: Box<dyn Write>,
    coloured: bool,
}

pub fn warn(text: impl Display) {
    Screen::stderr().spans(&[(Tone::Warning, &"warning: "), (Tone::Plain, &text)]);
}

static UNWRITTEN: OnceLock<io::Error> = OnceLock::new();

/// Takes note of how a write to standard output went.
pub fn note_written<T>(written: io::Result<T>) -> io::Result<T> {
    // A reader that has gone, such as `head`, is no reason to change the exit code.
    written.inspect_err(|error| {
        if error.kind() != io::ErrorKind::BrokenPipe {
            UNWRITTEN.get_or_init(|| io::Error::other(error.to_string()));
        }
    })
}

/// Why some of standard output is lost, as on a full disk.
pub fn unwritten_output() -> Option<&'static io::Error> {
    let _ = note_written(io::stdout().flush());
    UNWRITTEN.get()
}

struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        note_written(io::stdout().write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        note_written(io::stdout().flush())
    }
}

impl Screen {
    pub fn stdout() -> Self {
        Self::new(Stdout, console::colors_enabled())
    }

    pub fn stderr() -> Self {
        Self::new(io::stderr(), console::colors_enabled_stderr())
    }

    /// What `show` would print, without colour.
    pub fn capture(show: impl FnOnce(&mut Self)) -> String {
        let captured = Captured::default();
        show(&mut Self::new(captured.clone(), false));
        String::from_utf8_lossy(&captured.0.take()).into_owned()
    }

    fn new(out: impl Write + 'static, coloured: bool) -> Self {
        Self { out: Box::new(out), coloured: coloured && !wants_plain() }
    }

    pub fn blank(&mut self) {
        self.spans(&[]);
    }

    pub fn line(&mut self, text: impl Display) {
        self.toned(Tone::Plain, text);
    }

    pub fn toned(&mut self, tone: Tone, text: impl Display) {
        self.spans(&[(tone, &text)]);
    }

    /// One line, in parts.
    pub fn spans(&mut self, spans: &[(Tone, &dyn Display)]) {
        let texts: Vec<_> = spans.iter().map(|(_, text)| inert(&text.to_string())).collect();
        // GitHub's runner obeys a line that starts with `::`, however far it is indented.
        let mut line =
            String::from(if texts.concat().trim_start().starts_with("::") { "·" } else { "" });
        for ((tone, _), text) in spans.iter().zip(texts) {
            line += &tone.style().force_styling(self.coloured).apply_to(text).to_string();
        }
        let _ = writeln!(self.out, "{}", line.trim_end());
    }

    /// Text of several lines, each after `margin`.
    pub fn block(&mut self, margin: &str, text: &str) {
        for line in text.lines() {
            self.spans(&[(Tone::Faint, &margin), (Tone::Plain, &line)]);
        }
    }

    /// A table whose first `labels` columns are text and whose others are figures.
    pub fn table(
        &mut self,
        header: &[&str],
        labels: usize,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) {
        let mut builder = Builder::new();
        builder.push_record(header.iter().map(|cell| inert(cell)));
        rows.into_iter().for_each(|row| builder.push_record(row.iter().map(|cell| inert(cell))));
        let mut table = builder.build();
        table.with(tabled::settings::Style::empty()).with(Padding::new(0, 2, 0, 0));
        table.modify(Columns::new(labels..), Alignment::right());
        for (at, line) in table.to_string().lines().enumerate() {
            self.toned(if at == 0 { Tone::Faint } else { Tone::Plain }, line);
        }
    }
}

#[derive(Clone, Default)]
struct Captured(Rc<RefCell<Vec<u8>>>);

impl Write for Captured {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn wants_plain() -> bool {
    std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
}

impl Tone {
    /// The pages go by this too.
    pub fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Passed => Self::Good,
            Verdict::Known => Self::Warning,
            _ => Self::Bad,
        }
    }

    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Faint => Style::new().dim(),
            Self::Good => Style::new().green(),
            Self::Warning => Style::new().yellow(),
            Self::Bad => Style::new().red(),
        }
    }
}
