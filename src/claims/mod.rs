//! The papers' claims.
