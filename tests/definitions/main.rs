//! Definitions of misspecification, and what follows from them.

mod generators;
