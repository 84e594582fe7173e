//! Families of instances.
