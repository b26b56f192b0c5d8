//! Our answers beside jq's. An error of ours where jq answers is allowed only if it is one that no
//! `try` can catch.

use std::io::Write;
use std::process::{Command, Stdio};

use super::*;

/// Each line is an expression, a tab, and jq 1.8.2's outputs as a list, or `error`.
const ANSWERS: &str = include_str!("answers.tsv");

const VALUES: &str = r#"null; true; false; 0; 1; -1; 2; 1.5; -2.5; ""; "a"; "1"; "a,b é'<\"\\"; []; [0];
    [2,1,2]; ["a","b"]; [null,true,1.5,"a"]; [[1,2],[3]]; [["a"]]; {}; {"a":1}; {"b":{"a":[1]},"a":null};
    [{"key":"a","value":1},{"name":"b"}]"#;

const OF_ONE: &str = "-.; length; utf8bytelength; not; keys; keys_unsorted; values; add; any; all; flatten;
    floor; round; ceil; trunc; sqrt; abs; fabs; log2; tostring; tojson; fromjson; tonumber; toboolean; type;
    isnan; isinfinite; isnormal; sort; unique; min; max; reverse; transpose; to_entries; from_entries;
    with_entries(.); explode; implode; ascii_downcase; ascii_upcase; trim; ltrim; first; last; paths;
    paths(scalars); ..; recurse; .[]; .[]?; combinations; map(.); map_values(.); map_values(empty); walk(.);
    walk(numbers += 1); scalars; iterables; finites; normals; group_by(.); unique_by(length); min_by(length);
    max_by(length); sort_by(length); del(.[]); del(..); .[] |= empty; .[] += 1; .a.b = 1; .[1:] = [9];
    @text; @json; @csv; @tsv; @html; @uri; @sh; @base64; @base64d; todate; fromdate; INDEX(.); error";

const OF_TWO: &str = r#". + $b; . - $b; . * $b; . / $b; . % $b; . < $b; . == $b; . // $b; .[$b]; .[$b]?; .[$b:];
    .[:$b]; .[$b] = 1; del(.[$b]); del(.[$b:]); pick(.[$b]); {($b): 1}; has($b); in($b); contains($b); inside($b);
    indices($b); index($b); rindex($b); join($b); split($b); ltrimstr($b); rtrimstr($b); startswith($b);
    endswith($b); flatten($b); getpath($b); setpath($b; 1); delpaths($b); delpaths([$b]); nth($b); IN($b);
    limit($b; 1, 2, 3); skip($b; 1, 2, 3); nth($b; 1, 2, 3); range(.; $b); pow(.; $b); test($b); match($b);
    capture($b); scan($b); splits($b); sub($b; "x"); gsub($b; "x"); test("a"; $b); sub("a"; $b)"#;

fn disagreement(text: &str, theirs: &str) -> Option<String> {
    let expression = text.parse::<Expression>().map_err(|error| error.to_string());
    let ours =
        expression.and_then(|it| it.run(&Input::default()).map_err(|error| error.to_string()));
    let agrees = match &ours {
        Ok(outputs) => theirs != "error" && Json::array(outputs.clone()) == json(theirs),
        Err(why) => {
            theirs == "error" || why.contains("not supported") || why.contains("JSON has no number")
        }
    };
    let ours = ours.map_or_else(|why| why, |outputs| Json::array(outputs).to_string());
    (!agrees).then(|| format!("{text}  jq: {theirs}  ours: {ours}"))
}

#[test]
fn the_answers_are_those_that_jq_gave() {
    let lines = ANSWERS.lines().map(|line| line.split_once('\t').unwrap());
    let wrong: Vec<_> = lines.filter_map(|(text, theirs)| disagreement(text, theirs)).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Splits at the semicolons that are outside brackets.
fn listed(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let ends = move |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        character == ';' && depth == 0
    };
    text.split(ends).map(str::trim)
}

#[test]
#[ignore = "needs jq 1.8 on the PATH"]
fn every_function_agrees_with_jq_on_every_kind_of_value() {
    let values = listed(VALUES).collect::<Vec<_>>().join(",");
    let mut wrong = Vec::new();
    let of_one = listed(OF_ONE).map(|function| (function, "null"));
    for (function, seconds) in of_one.chain(listed(OF_TWO).map(|function| (function, &*values))) {
        let (inputs, program) = (
            format!("({values}) as $a | ({seconds}) as $b | [$a, $b]"),
            format!(".[1] as $b | .[0] | {function}"),
        );
        let mut jq = Command::new("jq");
        jq.args(["-ncf", "/dev/stdin"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut jq = jq.spawn().unwrap();
        write!(jq.stdin.take().unwrap(), "{inputs} | [., try [{program}] catch null]").unwrap();
        let output = jq.wait_with_output().unwrap();
        assert!(output.status.success(), "{function}");
        let ours: Expression = program.parse().unwrap();
        for line in String::from_utf8(output.stdout).unwrap().lines().map(json) {
            let [pair, theirs] = line.as_array().unwrap() else { panic!() };
            let outputs = ours.run(&Input::new(pair)).map_or(Json::Null, Json::array);
            let theirs_text =
                if *theirs == Json::Null { "error".into() } else { theirs.to_string() };
            if outputs != *theirs {
                wrong.extend(disagreement(&format!("{pair} | {program}"), &theirs_text));
            }
        }
    }
    assert!(wrong.is_empty(), "{} differ:\n{}", wrong.len(), wrong.join("\n"));
}
