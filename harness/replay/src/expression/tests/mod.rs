mod against_jq;

use proptest::prelude::*;

use super::*;
use crate::json::strategies::{self, json};

fn run(expression: &str, input: &str) -> Result<String, RunError> {
    let outputs = expression.parse::<Expression>().unwrap().run(&Input::new(&json(input)))?;
    Ok(Json::array(outputs).to_string())
}

fn refusal(expression: &str) -> String {
    let error = expression.parse::<Expression>().unwrap_err();
    format!("{}: {}", error.character, error.reason)
}

#[test]
fn gives_every_output() {
    assert_eq!(run(".[] | select(. > 1)", "[1,2,3]").unwrap(), "[2,3]");
    assert_eq!(run("empty", "0").unwrap(), "[]");
    assert_eq!(
        run(r#"sub("A "; "army ") | ., IN("x")"#, r#""A B""#).unwrap(),
        r#"["army B",false]"#
    );
    assert_eq!(run("[range(3)]", "0").unwrap(), "[[0,1,2]]");
}

#[test]
fn numbers_keep_every_digit() {
    let numbers =
        "[9007199254740993,340282366920938463463374607431768211457,0.10000000000000000001]";
    assert_eq!(run(".[]", numbers).unwrap(), numbers);
    assert_eq!(run(". + 1", "18446744073709551616").unwrap(), "[18446744073709551617]");
    assert_eq!(run(". == 9007199254740992", "9007199254740993").unwrap(), "[false]");
}

#[test]
fn a_mistake_is_placed_and_explained() {
    assert_eq!(refusal(".é"), "2: expected a token");
    assert_eq!(refusal(".a == "), "7: expected a value, such as `.state` or `1`");
    assert_eq!(refusal(".a == 'x'"), "7: text goes in double quotes");
    assert_eq!(refusal(".a && .b"), "4: write `and` for `&&`");
    assert!(refusal(r#""é" == red"#).starts_with("8: there is no function `red`"));
}

#[test]
fn nothing_outside_the_input_can_be_read() {
    for outside in ["env", "$ENV", "now", "input", "halt", "debug"] {
        assert!(refusal(outside).contains("sees only its input"), "{outside}");
    }
    for file in [r#"import "a" as a; 1"#, r#"import "a" as $a; $a"#, r#"include "a"; 1"#] {
        assert!(refusal(file).contains("cannot read files"), "{file}");
    }
}

#[test]
fn an_endless_expression_is_stopped() {
    let stop = |text: &str, operations| {
        let outputs = text.parse::<Expression>().unwrap().outputs(&Input::default(), operations);
        outputs.unwrap_err().to_string()
    };
    for endless in ["repeat(1)", "last(range(infinite))", "try until(false; .) catch 1"] {
        assert_eq!(stop(endless, 10_000), "it does not end", "{endless}");
    }
    assert_eq!(stop("def f: 1 + f; f", meter::OPERATIONS), "it calls itself too deeply");
    let nested = format!("{}1{}", "[".repeat(20), "]".repeat(20));
    assert_eq!(run("def f: if isarray then .[0] | 1 + f else 0 end; f", &nested).unwrap(), "[20]");
}

#[test]
fn what_would_overflow_the_stack_or_the_memory_is_stopped() {
    for (greedy, reason) in [
        ("reduce range(300000) as $i (null; [.]) | length", "nests values"),
        ("reduce range(300000) as $i (null; {a: .}) | length", "nests values"),
        ("reduce range(300000) as $i ({}; .a = .) | length", "nests values"),
        ("setpath([range(300000) | 0]; 1) | length", "nests values"),
        (r#"try ("a" * 2000000000) catch 0"#, "makes more than"),
        (r#"reduce range(99) as $i ("a"; . + .)"#, "makes more than"),
        ("reduce range(99) as $i ([0]; . + .)", "makes more than"),
        (".[2000000000] = 1", "makes more than"),
        ("reduce range(99) as $i (3; . * .)", "too large"),
    ] {
        let expression: Expression = greedy.parse().unwrap();
        let error = expression.run(&Input::default()).unwrap_err().to_string();
        assert!(error.contains(reason) && expression.has_run_away(), "{greedy}: {error}");
    }
    let wrapped = |depth| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(refusal(&wrapped(4000)), "102: it is nested more than 100 deep");
    assert!(refusal(&wrapped(50_000)).starts_with("10001: an expression may have"));
    for long in ["-".repeat(9998) + "1", "1+".repeat(4999) + "1", "try ".repeat(2400) + "1"] {
        let _ = long.parse::<Expression>().unwrap().distance().run(&Input::default());
    }
}

#[test]
fn what_is_not_supported_cannot_be_caught() {
    for text in [r#"test("a(?=b)")?"#, r#"try test("a*+") catch false"#, r#"[sub("a"; "b", "c")?]"#]
    {
        assert!(run(text, r#""ab""#).unwrap_err().to_string().contains("not supported"), "{text}");
    }
    assert!(refusal(".a = .b // 0").starts_with("9: jq assigns before"));
}

#[test]
fn paths_are_followed_through_variables_lists_and_entries() {
    for (text, paths) in [
        (".a as $x | $x.b > 0", "a/b"),
        (".a as {b: [$x]} | $x.c", "a/b/*/c"),
        ("[.a[] | select(.b)] | all(.c > 0)", "a/*/b a/*/c"),
        (".a | to_entries[] | .key != .value.b", "a/*/b"),
        (".a | group_by(.b)[] | map(.c) | add", "a/*/b a/*/c"),
        ("reduce .a[] as $x (0; . + $x.b)", "a/*/b"),
        (r#""\(.a)" == .b[.c].d"#, "a b/*/d c"),
        ("def low: .hp < 0; .a | low", "**/hp a"),
        (".a | {n: .b, c} | .n > .c", "a/b a/c"),
        ("(.a // {}).b", "a/b"),
        (r#".a | capture("(?<n>.)") | .n"#, "a"),
    ] {
        let found = text.parse::<Expression>().unwrap().paths();
        assert_eq!(
            found.iter().map(|it| it.join("/")).collect::<Vec<_>>().join(" "),
            paths,
            "{text}"
        );
    }
}

#[test]
fn an_output_that_is_not_json_is_refused() {
    for output in ["nan", "infinite", "{(1): 2}", "reduce range(200) as $_ (0; [.])"] {
        assert!(run(output, "0").is_err(), "{output}");
    }
}

proptest! {
    #![proptest_config(strategies::seeded())]

    #[test]
    fn sharing_changes_no_value((a, mut b) in strategies::similar_pair()) {
        b.share_with(&a);
        let input = Input::new(&a).followed_by(&b);
        prop_assert_eq!(&Input::default().to_json(input.value()).unwrap(), &b);
        prop_assert_eq!(&Input::new(&a).to_json(input.value()).unwrap(), &b);
    }
}
