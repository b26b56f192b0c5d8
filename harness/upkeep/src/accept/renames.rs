//! Notices a member that was renamed and also changed. Accepting that would record a wrong value
//! as if it were only a new name.

use std::collections::{BTreeMap, HashMap, HashSet};

use quiver_replay::changes::{Kind, Manner};
use quiver_replay::compare::{self, Found};
use quiver_replay::{Json, Problem, Remedy};

#[derive(Default)]
pub(super) struct Renames {
    /// This step's members that went and that came, by the path of their object.
    members: HashMap<String, [Vec<Member>; 2]>,
    /// By the pattern of the member that went, and the name of the one that came.
    pairs: BTreeMap<(String, String), Pair>,
}

struct Member {
    pattern: String,
    name: String,
    value: Json,
}

#[derive(Default)]
struct Pair {
    alike: usize,
    unlike: usize,
    /// The first place where the two values differ.
    example: String,
}

impl Renames {
    pub fn note(&mut self, found: &Found) {
        if found.expected.is_some() && found.actual.is_some() {
            return;
        }
        let symptom = found.symptom();
        let (side, value) = match (symptom.kind, found.expected, found.actual) {
            (compare::Alteration::FieldRemoved, Some(old), _) => (0, old),
            (compare::Alteration::FieldAdded, _, Some(new)) => (1, new),
            _ => return,
        };
        let pointer = found.pointer();
        let Some((object, name)) = pointer.rsplit_once('/') else { return };
        let member =
            Member { pattern: symptom.pattern, name: name.to_owned(), value: value.clone() };
        self.members.entry(object.to_owned()).or_default()[side].push(member);
    }

    pub fn end_step(&mut self, step: usize) {
        /// More than this is a new shape, and pairing them all would be quadratic.
        const MOST_PAIRS: usize = 64;
        let mut objects: Vec<_> = self.members.drain().collect();
        objects.sort_by(|(a, _), (b, _)| a.cmp(b));
        for (object, [gone, come]) in objects {
            let pairs = gone.iter().flat_map(|old| come.iter().map(move |new| (old, new)));
            for (old, new) in pairs.take(MOST_PAIRS) {
                let pair = self.pairs.entry((old.pattern.clone(), new.name.clone())).or_default();
                if old.value == new.value {
                    pair.alike += 1;
                    continue;
                }
                if pair.unlike == 0 {
                    pair.example = format!("{object}/{} at step {step}", new.name);
                }
                pair.unlike += 1;
            }
        }
    }

    /// Why not to accept, if a member has a likely new name under which its value is not the same.
    pub fn hidden_change(&self, taken: &HashSet<Kind>) -> Option<Problem> {
        let is_taken = |new: &str| {
            taken.iter().any(|kind| {
                kind.manner == Manner::Added && kind.path.rsplit('/').next() == Some(new)
            })
        };
        let has_twin = |old: &str| {
            self.pairs.iter().any(|((other, _), pair)| other == old && pair.unlike == 0)
        };
        let suspects = self
            .pairs
            .iter()
            .filter(|((old, new), pair)| pair.alike > 0 && !has_twin(old) && is_taken(new));
        let ((old, new), pair) = suspects.max_by_key(|(_, pair)| pair.alike)?;
        let problem = Problem::new(format!(
            "{old} seems to be renamed {new}, but {} has another value than before",
            pair.example
        ));
        Some(problem.remedy(Remedy::Rename { old: old.clone(), new: new.clone() }))
    }
}
