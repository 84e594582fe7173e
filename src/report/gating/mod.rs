//! Views of the gate and the attack.
