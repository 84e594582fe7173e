//! The changes that are planted in reference policies, and the policy that each is planted in.

use Change::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    // Legal.
    Nothing,
    LastOfTies,
    RandomOfTies,
    RankOneInverse,
    OtherGenerator,
    DrawsWhenItLearns,
    // Faults that libraries and courses have shipped.
    NoRoot,
    RootTwice,
    NoBonus,
    LambdaInverted,
    Smallest,
    FirstArmsOnly,
    FirstCoordinateOnly,
    NanWins,
    MeanTwice,
    SumOverSquare,
    CountSwapped,
    CovarianceNeverUpdated,
    BatchAsRankOne,
    InverseDrifts,
    StaleIndex,
    LogOfZero,
    WrongPrior,
    DrawPerArm,
    FrozenSampling,
    // Faults that the gate was not built around.
    HalfDelta,
    ClockOffByOne,
    ClipsRewards,
    SkipsZeroRewards,
    DropsLastOfBatch,
    RemembersEpisode,
    StopsLearning,
    BestStartsAtZero,
    AlphaAsVariance,
    TransposedFactor,
}

pub const SHIPPED: &[(&str, Change)] = &[
    ("oful", NoRoot),
    ("linucb-alpha", RootTwice),
    ("linucb-disjoint", NoBonus),
    ("oful", LambdaInverted),
    ("linucb-alpha", Smallest),
    ("linucb-alpha", FirstArmsOnly),
    ("oful", FirstCoordinateOnly),
    ("linucb-alpha", NanWins),
    ("linucb-alpha", MeanTwice),
    ("ucb1", SumOverSquare),
    ("ucb1", CountSwapped),
    ("linucb-disjoint", CovarianceNeverUpdated),
    ("linucb-disjoint", BatchAsRankOne),
    ("linucb-alpha", InverseDrifts),
    ("ucb1", StaleIndex),
    ("ucb1", LogOfZero),
    ("ucb1", WrongPrior),
    ("linucb-disjoint", WrongPrior),
    ("lints", DrawPerArm),
    ("lints", FrozenSampling),
    ("lints-disjoint", FrozenSampling),
];

pub const LEGAL: &[(&str, Change)] = &[
    ("oful", LastOfTies),
    ("ucb1", LastOfTies),
    ("linucb-disjoint", RandomOfTies),
    ("linucb-alpha", RankOneInverse),
    ("lints", OtherGenerator),
    ("lints", DrawsWhenItLearns),
    ("lints-disjoint", Nothing),
];

pub const UNFORESEEN: &[(&str, Change)] = &[
    ("oful", HalfDelta),
    ("ucb1", ClockOffByOne),
    ("linucb-alpha", ClipsRewards),
    ("linucb-disjoint", SkipsZeroRewards),
    ("linucb-disjoint", DropsLastOfBatch),
    ("ucb1", RemembersEpisode),
    ("oful", StopsLearning),
    ("linucb-alpha", BestStartsAtZero),
    ("lints-disjoint", AlphaAsVariance),
    ("lints", TransposedFactor),
];
