//! Claims, evidence and verdicts.
