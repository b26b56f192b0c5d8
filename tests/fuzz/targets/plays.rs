//! Whatever is read as a play is written back as the same play.

#![no_main]

use std::path::Path;

use quiver_replay::Play;
use quiver_replay::play::Origin;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let parse = |bytes, origin| Play::parse(Path::new("p"), bytes, origin, &|name| Ok(name.into()));
    if let Ok(read) = parse(bytes, Origin::Journal) {
        let text = read.play.to_text();
        let again = parse(text.as_bytes(), Origin::Corpus).unwrap().play;
        assert_eq!(again, read.play);
        assert_eq!(again.digest(), read.play.digest());
    }
});
