"""Edits a copy of the repository so that it builds two engines: `wargame` and `bazaar`.

Each change to the wargame's rules is off until the variable CHANGES names it. The bazaar's changes
are in its own source, tests/faulty/bazaar.rs.
"""

import shutil
import sys
from pathlib import Path

SOURCE = Path("engine/wargame/src")
SWITCH = """
fn changed(name: &str) -> bool {
    static ON: std::sync::LazyLock<String> =
        std::sync::LazyLock::new(|| std::env::var("CHANGES").unwrap_or_default());
    ON.split('+').any(|on| on == name)
}
"""
# The file, the text that is there, and what takes its place.
EDITS = [
    (
        "game/question.rs",
        "(sole == Choice::Done || self.sole_choice == SoleChoice::Taken).then_some(sole)",
        """let is_asked = crate::changed("asks-always") && self.phase.starts_with("air-rebase");
        let is_taken = crate::changed("takes-forced") || self.sole_choice == SoleChoice::Taken;
        (!is_asked && (sole == Choice::Done || is_taken)).then_some(sole)""",
    ),
    (
        "sequence/mod.rs",
        "Level::Turn => TURN,",
        """Level::Turn if crate::changed("orders-late") => {
                static LATE: std::sync::LazyLock<Vec<Step>> = std::sync::LazyLock::new(|| {
                    let at = TURN.iter().position(|step| step.0 == "orders").unwrap();
                    let mut steps = TURN.to_vec();
                    steps.swap(at, at + 1);
                    steps
                });
                &LATE[..]
            }
            Level::Turn => TURN,""",
    ),
    (
        "game/tables.rs",
        'include_str!("../../data/tables.toml")',
        """&include_str!("../../data/tables.toml").replace(
        "land-move = 16",
        if crate::changed("fewer-moves") { "land-move = 3" } else { "land-move = 16" })""",
    ),
    (
        "game/play.rs",
        "self.step.roll(purpose, sides.into(), drawn) as u8",
        """let face = self.step.roll(purpose, sides.into(), drawn) as u8;
        if crate::changed("six-is-seven") && face == 6 && sides == 10 { 7 } else { face }""",
    ),
    (
        "sequence/impulses.rs",
        "play.state.weather = weather;",
        """let slips = crate::changed("accident") && weather == crate::atlas::Weather::Snow;
        play.state.weather = if slips { crate::atlas::Weather::Storm } else { weather };""",
    ),
]
WARGAME = """fn main() -> std::io::Result<()> {
    quiver_protocol::serve::<quiver_wargame::Wargame>()
}
"""


def main() -> None:
    for name, old, new in EDITS:
        text = (SOURCE / name).read_text()
        if text.count(old) != 1:
            sys.exit(f"{name} no longer holds {old!r} once. Mend ci/benchmarks/upkeep_changes.py")
        (SOURCE / name).write_text(text.replace(old, new))
    (SOURCE / "lib.rs").write_text((SOURCE / "lib.rs").read_text() + SWITCH)

    (SOURCE / "bin/bazaar").mkdir(parents=True, exist_ok=True)
    (SOURCE / "bin/wargame.rs").write_text(WARGAME)
    shutil.copy("tests/faulty/bazaar.rs", SOURCE / "bin/bazaar")
    host = Path("tests/faulty/main.rs").read_text()
    draw = host[host.index("fn draw(") :].split("\n}\n")[0] + "\n}\n"
    serve = WARGAME.replace("quiver_wargame::Wargame", "bazaar::Bazaar")
    has = SWITCH.replace("fn changed", "fn has")
    (SOURCE / "bin/bazaar/main.rs").write_text(f"mod bazaar;\n{has}{draw}{serve}")


if __name__ == "__main__":
    main()
