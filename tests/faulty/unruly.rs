//! Stands in for `skirmish`, and abuses the pipes when asked to begin a game.

use std::fs::File;
use std::io::{self, Write};
use std::process::Command;
use std::time::Duration;

use crate::has;

const HELLO: &str = r#"@quiver {"protocol":1,"name":"unruly","version":"1","can":["save"]}"#;

pub fn serve() -> io::Result<()> {
    // Lets a test see on any system that none is left running.
    let alive =
        File::options().create(true).truncate(false).read(true).write(true).open("alive")?;
    alive.lock_shared()?;
    if has("sleeper") {
        File::create("sleeping")?;
        return sleep();
    }
    note_process(std::process::id())?;
    let mut requests = io::stdin().lines();
    requests.next();
    println!("{HELLO}");
    if !has("deaf") {
        requests.next();
    }
    if has("grandchild") {
        let mut sleeper = Command::new(std::env::current_exe()?);
        note_process(sleeper.args(["unruly", "sleeper"]).spawn()?.id())?;
        while !std::fs::exists("sleeping")? {
            std::thread::sleep(Duration::from_millis(5));
        }
    }
    if has("long-log") {
        (0..20_000).for_each(|_| eprintln!("thinking"));
        eprintln!("fatal: the last words");
    }
    let mut out = io::stdout();
    match () {
        () if has("exit") => return Ok(()),
        () if has("flood-stdout") => flood(out, b"chatter\n")?,
        () if has("flood-stderr") => flood(io::stderr(), b"chatter\n")?,
        () if has("endless-chatter") => flood(out, b"x")?,
        () if has("endless-reply") => {
            write!(out, "@quiver {{\"state\":\"").and_then(|()| flood(out, b"x"))?
        }
        () if has("not-utf8") => out.write_all(b"\xff\xfe log\n@quiver {\"state\":\"\xff\"}\n")?,
        () if has("deep") => writeln!(out, "@quiver {{\"state\":{}", "[".repeat(1_000_000))?,
        () if has("wide") => writeln!(out, "@quiver {{\"state\":[{}0]}}", "0,".repeat(20_000_000))?,
        () if has("escapes") => {
            eprintln!("\x1b[2J\x1b]0;title\x07\r\u{9b}31m\n::error::log\n##[error]log");
            writeln!(out, r#"@quiver {{"error":"\u001b[31mred\n::stop-commands::x\u202e"}}"#)?;
        }
        () => {}
    }
    sleep()
}

fn sleep() -> io::Result<()> {
    std::thread::sleep(Duration::from_secs(600));
    Ok(())
}

fn flood(mut stream: impl Write, bytes: &[u8]) -> io::Result<()> {
    let chunk = bytes.repeat(8192);
    loop {
        stream.write_all(&chunk)?;
    }
}

/// Lets the test see that none is left running.
fn note_process(id: u32) -> io::Result<()> {
    File::options()
        .create(true)
        .append(true)
        .open("processes")?
        .write_all(format!("{id}\n").as_bytes())
}
