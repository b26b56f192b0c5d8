//! Long journals of `faulty depot`, for the tests and the benchmark of shrinking.

/// Checks that a play is as short as the crash allows: red's three orders, each a round apart.
/// What blue does in between is free.
#[track_caller]
pub fn assert_minimal(play: &str) {
    let decisions = decisions(play);
    assert_eq!(decisions.len(), 9, "{play}");
    assert_eq!(decisions.iter().step_by(4).collect::<Vec<_>>(), ["fuel", "spark", "launch"]);
}

/// Just over 2,000 decisions that end in the crash, with wagons lent and recalled far apart, and
/// decisions taken back.
pub fn long_journal() -> String {
    let mut lines = vec![r#"{"quiver":1,"seed":5}"#.to_owned()];
    for turn in 0..1000 {
        let order = match turn {
            212 => r#""fuel""#,
            640 => r#""spark","rolls":[6]"#,
            _ if turn % 100 == 11 => r#""lend""#,
            _ if turn % 100 == 58 => r#""recall""#,
            _ => r#""idle""#,
        };
        if turn % 70 == 3 {
            lines.extend([r#"{"decision":"lend"}"#, r#"{"undo":true}"#].map(String::from));
        }
        lines.extend([format!(r#"{{"decision":{order}}}"#), r#"{"decision":"end"}"#.into()]);
    }
    lines.push(r#"{"decision":"launch"}"#.into());
    lines.join("\n") + "\n"
}

/// The decisions of a play, where they are all strings.
pub fn decisions(play: &str) -> Vec<String> {
    let lines = play.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    lines.filter_map(|line| Some(line["decision"].as_str()?.to_owned())).collect()
}
