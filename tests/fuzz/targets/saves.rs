//! A bundled engine refuses a bad save, or can report and save the game that it loaded.

#![no_main]

use quiver_boards::{Amazons, Draughts, Fanorona, HangaRoa, QuantumMorris};
use quiver_protocol::Engine;
use quiver_wargame::Wargame;

fn load<E: Engine>(save: &[u8]) {
    if let Ok(game) = E::load(save) {
        serde_json::to_vec(&game.observe()).unwrap();
        game.save().unwrap();
    }
}

libfuzzer_sys::fuzz_target!(|save: &[u8]| {
    load::<Amazons>(save);
    load::<Draughts>(save);
    load::<Fanorona>(save);
    load::<HangaRoa>(save);
    load::<QuantumMorris>(save);
    load::<Wargame>(save);
});
