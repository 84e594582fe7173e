//! Views of what is learnt about definitions.
