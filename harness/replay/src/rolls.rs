//! The dice that a play stores, for its start or for one step.

use std::ops::Deref;

use crate::json::{Json, Object};

/// The faces to put in place of those that the engine draws. It derefs to them.
#[derive(Debug, Clone, Default, Eq)]
pub struct Rolls {
    faces: Vec<Json>,
    /// What each was rolled for. If this is empty, the engine takes them in order.
    purposes: Vec<Json>,
}

impl Rolls {
    /// From the `rolls` of an observation.
    pub fn seen<'a>(rolls: impl IntoIterator<Item = &'a Json>) -> Self {
        let dice = rolls.into_iter().filter_map(|roll| {
            let purpose = roll.get("for").filter(|it| it.as_str().is_some());
            Some((roll.get("value")?.clone(), purpose.cloned()))
        });
        let (faces, purposes): (_, Vec<_>) = dice.unzip();
        Self { faces, purposes: purposes.into_iter().collect::<Option<_>>().unwrap_or_default() }
    }

    /// From a line of a play.
    pub(crate) fn read(line: &Object) -> Result<Self, &'static str> {
        let faces = match line.get("rolls") {
            None | Some(Json::Null) => &[][..],
            Some(rolls) => rolls.as_array().ok_or("`rolls` must be a list, such as [3,7]")?,
        };
        // After a face was added or removed by hand, only their order can be trusted.
        let purposes = line.get("rolls_for").and_then(Json::as_array).filter(|purposes| {
            purposes.len() == faces.len() && purposes.iter().all(|it| it.as_str().is_some())
        });
        Ok(Self { faces: faces.to_vec(), purposes: purposes.unwrap_or_default().to_vec() })
    }

    /// As a line of a play and a request both give them.
    pub fn members<'a>(&self) -> impl Iterator<Item = (&'a str, Json)> {
        let lists = [("rolls", &self.faces), ("rolls_for", &self.purposes)].into_iter();
        lists.filter(|(_, it)| !it.is_empty()).map(|(name, it)| (name, Json::array(it.clone())))
    }

    pub fn append(&mut self, later: Self) {
        self.faces.extend(later.faces);
        self.purposes.extend(later.purposes);
        if self.purposes.len() != self.faces.len() {
            self.purposes.clear();
        }
    }
}

/// The purposes are left out, as they are from a play's digest: the dice are the same.
impl PartialEq for Rolls {
    fn eq(&self, other: &Self) -> bool {
        self.faces == other.faces
    }
}

impl FromIterator<Json> for Rolls {
    fn from_iter<I: IntoIterator<Item = Json>>(faces: I) -> Self {
        Self { faces: faces.into_iter().collect(), purposes: Vec::new() }
    }
}

impl Deref for Rolls {
    type Target = [Json];

    fn deref(&self) -> &[Json] {
        &self.faces
    }
}
