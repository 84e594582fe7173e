//! Readers of instances and of ranking data.
