//! Definitions of misspecification, one to a file.
