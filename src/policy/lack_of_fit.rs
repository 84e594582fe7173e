//! RLB with a lack-of-fit test.
