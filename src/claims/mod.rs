//! The papers' claims.

pub(crate) fn builtin() -> Vec<crate::check::Claim> {
    Vec::new()
}
