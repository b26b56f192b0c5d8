//! Requests in, replies out.

use quiver_protocol::{Capability, Engine, Hello, Journal, Observation, Rejection, Result, Step};
use serde_json::{Value, json};

struct Counter(u8);

impl Engine for Counter {
    type Setup = Value;
    type Decision = u8;

    fn hello() -> Hello {
        Hello::new("counter", "1").can([Capability::Save, Capability::Rolls])
    }

    fn start(_: Value, seed: u64, _: &mut Step) -> Result<Self> {
        Ok(Self(seed as u8))
    }

    fn apply(&mut self, add: u8, step: &mut Step) -> Result<()> {
        match add {
            0 => return Err(Rejection::refused("")),
            13 => panic!("unlucky"),
            _ => self.0 += add * step.roll("add", 6, 1) as u8,
        }
        step.mark("added");
        Ok(())
    }

    fn observe(&self) -> Observation<impl serde::Serialize, u8> {
        Observation::new(self.0)
    }

    fn save(&self) -> Result<Vec<u8>> {
        Ok(vec![self.0])
    }

    fn load(save: &[u8]) -> Result<Self> {
        Ok(Self(save[0]))
    }
}

fn last_reply(requests: &[Value]) -> Value {
    let input: String = requests.iter().map(|request| format!("{request}\r\n")).collect();
    let mut output = Vec::new();
    quiver_protocol::serve_on::<Counter>(input.as_bytes(), &mut output).unwrap();
    let output = String::from_utf8(output).unwrap();
    assert_eq!(output.lines().count(), requests.len());
    serde_json::from_str(output.lines().last().unwrap().strip_prefix("@quiver ").unwrap()).unwrap()
}

// One test, because the first panic of a request is remembered for the whole process.
#[test]
fn each_request_gets_its_reply() {
    let after_start = |request| last_reply(&[json!({"op": "start", "seed": 200}), request]);
    assert_eq!(
        after_start(json!({"op": "hello", "protocol": 1, "unknown": true})),
        json!({"protocol": 1, "name": "counter", "version": "1", "can": ["save", "rolls"]})
    );
    assert_eq!(
        after_start(json!({"op": "apply", "decision": 2, "rolls": [5]})),
        json!({"phase": "play", "state": 210, "marks": ["added"],
               "rolls": [{"for": "add", "sides": 6, "value": 5}]})
    );
    assert_eq!(after_start(json!({"op": "save"})), json!({"save_base64": "yA=="}));
    assert_eq!(after_start(json!({"op": "load", "save": "A"}))["state"], 65);
    assert_eq!(after_start(json!({"op": "load", "save_base64": "/w=="}))["state"], 255);
    assert_eq!(
        after_start(json!({"op": "apply", "decision": 0})),
        json!({"refused": "no reason given"})
    );

    let error = |request| after_start(request)["error"].as_str().unwrap().to_owned();
    let panic = error(json!({"op": "apply", "decision": 13}));
    assert!(panic.contains("protocol.rs:") && panic.ends_with("unlucky"), "{panic}");
    assert!(error(json!({"op": "apply", "decision": "x"})).starts_with("cannot read the decision"));
    assert!(error(json!({"op": "undo"})).contains("does not implement undo"));
}

#[test]
fn a_journal_is_on_disk_after_each_call_and_never_overwrites() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.jsonl");
    let mut journal = Journal::start(&path, "8.00.02", json!({"map": "river"}), 7).unwrap();
    journal.decision("pass").unwrap();
    assert!(journal.decision([f64::NAN]).is_err());
    journal.undo().unwrap();
    assert!(Journal::load(&path, "8.00.02", b"save").is_err());
    assert_eq!(
        std::fs::read_to_string(&path).unwrap(),
        "{\"quiver\":1,\"version\":\"8.00.02\",\"setup\":{\"map\":\"river\"},\"seed\":7}\n\
         {\"decision\":\"pass\"}\n{\"undo\":true}\n"
    );
}

#[test]
fn the_copy_for_new_projects_has_every_module() {
    let files = quiver_protocol::source::FILES;
    for (path, text) in files {
        let folder = path.strip_suffix("mod.rs").unwrap_or_default();
        let declared = |line: &'static str| line.trim_start_matches("pub ").strip_prefix("mod ");
        for module in text.lines().filter_map(|line| declared(line)?.strip_suffix(';')) {
            let names = [format!("{folder}{module}.rs"), format!("{folder}{module}/mod.rs")];
            assert!(files.iter().any(|(path, _)| names.contains(&path.to_string())), "{module}");
        }
    }
}
