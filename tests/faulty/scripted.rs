//! Says whatever the file `script` says: line n is the reply at step n. The file `hello`,
//! if there is one, is the reply to hello. A line that starts with `1> ` or `2> ` is printed to that
//! stream on the way to the next reply.

use std::io;

pub fn serve() -> io::Result<()> {
    let mut replies = Vec::new().into_iter();
    for request in io::stdin().lines() {
        let request = request?;
        if request.contains(r#""op":"hello""#) {
            let hello = std::fs::read_to_string("hello").unwrap_or(r#"{"protocol":1}"#.into());
            println!("@quiver {hello}");
            continue;
        }
        if request.contains(r#""op":"start""#) || request.contains(r#""op":"load""#) {
            replies = std::fs::read_to_string("script")?
                .lines()
                .map(str::to_owned)
                .collect::<Vec<_>>()
                .into_iter();
        }
        loop {
            let line = replies.next().unwrap_or_default();
            match line.split_once("> ") {
                Some(("1", text)) => println!("{text}"),
                Some(("2", text)) => eprintln!("{text}"),
                _ => break println!("@quiver {line}"),
            }
        }
    }
    Ok(())
}
