//! Says whatever the file `script` says: line n is the reply at step n. The file `hello`,
//! if there is one, is the reply to hello.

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
        if request.contains(r#""op":"start""#) {
            replies = std::fs::read_to_string("script")?
                .lines()
                .map(str::to_owned)
                .collect::<Vec<_>>()
                .into_iter();
        }
        println!("@quiver {}", replies.next().unwrap_or_default());
    }
    Ok(())
}
