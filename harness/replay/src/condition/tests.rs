use super::*;
use crate::Observation;
use crate::compare::RulesTable;
use crate::json::strategies::json;
use crate::play::Action;

const STATE: &str = r#"{"gold":{"red":3,"blue":-1},"hex":"0302","seed":9007199254740993,
    "fleets":["F BRE","A GRE"],"units":[{"id":"u4","hp":2},{"id":"u9","hp":7}]}"#;

fn rules() -> Rules {
    let keys = [("/state/units".into(), "id".into())].into();
    Rules::new(RulesTable { keys, ..RulesTable::default() }).unwrap()
}

fn observation(state: &str) -> Observation {
    Observation::stored(json(&format!(r#"{{"phase":"sea/move","state":{state}}}"#)))
}

fn moment() -> Moment {
    let before = observation(r#"{"units":[{"id":"u4","hp":5}]}"#);
    Moment::at(6, &before).followed_by(&Action::Decision("sail".into()), &observation(STATE))
}

fn condition(text: &str) -> Condition {
    text.parse().unwrap()
}

fn breach(text: &str) -> Option<String> {
    let breach = text.parse::<Requirement>().unwrap().breach(&moment(), &rules());
    breach.unwrap().map(|breach| breach.to_string())
}

#[test]
fn a_condition_and_its_negation_never_agree() {
    for (text, matches) in [
        ("/state/fleets/*=A GRE", true),
        ("/state/fleets/* == \"A GRE\"", true),
        ("/state/fleets/*=A BUL", false),
        ("/state/hex=0302", true),
        ("/state/gold/red=3.0", true),
        ("/state/gold/red=\"3\"", false),
        ("/state/seed=9007199254740992", false),
        ("/state/gold/*<0", true),
        ("/state/hex>0", false),
        ("/state/units/u4/hp=2", true),
        ("/before/state/units/u4/hp=5", true),
        ("/state/**/hp>=7", true),
        ("/state/nothing!=1", false),
        ("not /state/gold/*<0", false),
        ("not /state/gold/*>9", true),
        ("/result", false),
        (".step == 7 and .decision == \"sail\" and .before.state.units[0].hp == 5", true),
        (".state.units[].hp > 5", true),
        (".state.units[] | select(.hp > 7)", false),
        (".rolls == [] and .to_act == [] # a comment", true),
    ] {
        let condition = condition(text);
        assert_eq!(condition.matches(&moment(), &rules()), Ok(matches), "{text}");
        let breach = condition.negated().unwrap().breach(&moment(), &rules()).unwrap();
        assert_eq!(breach.is_some(), matches, "{text}");
        let distance = condition.guide().distance(&moment(), &rules()).unwrap();
        assert_eq!(distance == 0.0, matches, "{text}");
    }
}

#[test]
fn a_requirement_holds_only_if_every_answer_is_true() {
    assert_eq!(breach(".state.units[].hp > 1"), None);
    for (text, found) in [
        (".state.units[].hp > 5", "its left side is 2, 7"),
        (".state.units | length == 3", "its left side is 2"),
        (".state.units[] | select(.hp > 7) | true", "it gives no answer"),
        (".state.gold.red", "it gives 3, not true or false"),
        ("all(.state.glod[]; . > 0)", "cannot use null as iterable (array or object)"),
        ("not /state/gold/*<0", "found -1"),
        ("/state/glod=1", "nothing is at that path"),
    ] {
        assert_eq!(breach(text).as_deref(), Some(found), "{text}");
    }
}

#[test]
fn what_would_pass_by_mistake_is_refused() {
    for (text, advice) in [
        ("/state/gold/*>=0", "write `not /state/gold/*<0`"),
        (".phase = \"sea\"", "at character 8 of `.phase = \"sea\"`: `=` sets a value"),
        ("any(.state.units[]; .hp = 0)", "Write `==`"),
        ("/gold=1", "Did you mean /state/gold?"),
        ("/state/gold/red>many", "needs a number"),
        ("not /phase='sea'", "straight double ones"),
        ("not /phase=“sea”", "straight double ones"),
    ] {
        let error = text.parse::<Requirement>().unwrap_err().to_string();
        assert!(error.contains(advice), "{error}");
    }
}

#[test]
fn distance_falls_as_parts_hold_and_numbers_near() {
    let text = ".state.a >= 1000 and (any(.state.b[]; . == 1) or .state.c) and (.state.d | not)";
    let guide = condition(text).guide();
    let nearing = [
        r#"{"a":0,"d":true}"#,
        r#"{"a":0}"#,
        r#"{"a":100}"#,
        r#"{"a":100,"b":[9,3]}"#,
        r#"{"a":100,"c":true}"#,
        r#"{"a":999,"c":true}"#,
        r#"{"a":1000,"b":[1]}"#,
    ];
    let far = nearing.map(|state| guide.distance(&Moment::at(0, &observation(state)), &rules()));
    let far = far.map(Result::unwrap);
    assert!(far.is_sorted_by(|a, b| a > b) && far[6] == 0.0, "{far:?}");
}

#[test]
fn a_path_that_is_never_seen_is_given_its_nearest() {
    let warnings = |text| {
        let mut check = PathCheck::new(&condition(text));
        check.see(&moment(), &rules());
        check.warnings(&rules()).join("\n")
    };
    for (text, nearest) in [
        ("/state/glod/*=1", "/state/gold/*"),
        ("/state/gold/RED=1", "/state/gold/red"),
        ("/state/u4/hp=1", "/state/units/u4/hp"),
        (".gold.red > 1", "/state/gold/red"),
        ("any(.state.units[]; .hpp == 0)", "/state/units/*/hp"),
        (".state.units | map(select(.hpp > 1)) | length > 0", "/state/units/*/hp"),
    ] {
        assert!(warnings(text).ends_with(&format!("path is {nearest}")), "{}", warnings(text));
    }
    for sound in ["/state/units/*/hp=0", ".state.gold | to_entries[] | .value > 1", ".result"] {
        assert_eq!(warnings(sound), "");
    }
}
