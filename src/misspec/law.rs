//! The properties that a definition may have.

use serde::{Deserialize, Serialize};

/// Something that may follow from a definition. `g` is an arm's gap under the model, and `g0`
/// its true gap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Law {
    /// The model and the truth have the same maximum.
    MaxValue,
    /// They reach their maxima on the same arms.
    Maximizers,
    /// The model never puts a worse arm above a better one.
    Ranking,
    /// `c·g0 ≤ g ≤ C·g0` for some positive constants.
    SelfBounding,
    /// A looser parameter allows all that a stricter one does.
    Monotone,
    /// The condition survives multiplying the model and the truth by one positive number.
    ScaleInvariant,
    /// The condition survives adding one number to the model and the truth.
    ShiftInvariant,
    /// The condition survives a new arm on which the model is right.
    AddedArm,
}

impl Law {
    /// Every law.
    pub const ALL: &[Self] = &[
        Self::MaxValue,
        Self::Maximizers,
        Self::Ranking,
        Self::SelfBounding,
        Self::Monotone,
        Self::ScaleInvariant,
        Self::ShiftInvariant,
        Self::AddedArm,
    ];

    /// The law's name in files and results.
    pub fn id(self) -> &'static str {
        match self {
            Self::MaxValue => "max-value",
            Self::Maximizers => "maximizers",
            Self::Ranking => "ranking",
            Self::SelfBounding => "self-bounding",
            Self::Monotone => "monotone",
            Self::ScaleInvariant => "scale-invariant",
            Self::ShiftInvariant => "shift-invariant",
            Self::AddedArm => "added-arm",
        }
    }
}
