//! The fixed words that describe a bug: its kind, its severity, and how it was closed.

/// Declares an enum whose values are stored, shown and typed by one name, with other spellings
/// that people may also type.
macro_rules! named_enum {
    ($(#[$doc:meta])* $type:ident { $($value:ident = $name:literal $(| $other:literal)*,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum $type {
            $(#[serde(rename = $name)] $value,)+
        }

        impl $type {
            pub fn name(self) -> &'static str {
                match self {
                    $($type::$value => $name,)+
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = String;

            fn from_str(text: &str) -> Result<$type, String> {
                match text.trim().to_lowercase().replace([' ', '_'], "-").as_str() {
                    $($name $(| $other)* => Ok($type::$value),)+
                    _ => Err(format!("{text:?} is not one of {}", [$($name),+].join(", "))),
                }
            }
        }
    };
}
pub(crate) use named_enum;

named_enum! {
    /// What a player sees.
    Kind {
        Crash = "crash" | "crashes" | "hang" | "freeze",
        WrongRule = "wrong-rule" | "rule" | "rules",
        Cosmetic = "cosmetic",
    }
}

named_enum! {
    /// How much it matters, from least to most.
    Severity {
        Low = "low" | "lowest" | "minor" | "trivial" | "tweak" | "text",
        Medium = "medium" | "normal" | "moderate",
        High = "high" | "major",
        Critical = "critical" | "highest" | "blocker" | "block" | "urgent" | "immediate",
    }
}

named_enum! {
    /// How a bug was closed.
    Resolution {
        Fixed = "fixed",
        WontFix = "wont-fix" | "wontfix" | "won't-fix",
        NotABug = "not-a-bug" | "invalid",
        CannotReproduce = "cannot-reproduce",
        Duplicate = "duplicate",
    }
}
