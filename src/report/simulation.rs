//! The view of a simulation.
