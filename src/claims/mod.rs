//! The papers' claims, each joined to its saved witnesses and to the theorem about it.

mod design;
mod ghosh;
mod lack_of_fit;
mod liu;
mod play;

use include_dir::{Dir, include_dir};

use crate::check::{Claim, Proof, Witness};
use crate::store;

static WITNESSES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/claims/witnesses");
const LEDGER: &str = include_str!("../../proofs/ledger.tsv");

/// Every built-in claim.
pub(crate) fn builtin() -> Vec<Claim> {
    let claims = [liu::claims(), ghosh::claims(), lack_of_fit::claims()].concat();
    let saved = saved_in(&WITNESSES);
    let complete = |claim: &Claim| {
        let id = claim.id();
        let corrects = |witness: &Witness| {
            let refuted = claims.iter().find(|refuted| refuted.id() == witness.claim);
            !witness.control
                && refuted.is_some_and(|it| it.about().correction.as_deref() == Some(id))
        };
        let witnesses = saved.iter().filter(|witness| witness.claim == id || corrects(witness));
        witnesses.cloned().fold(claim.clone(), Claim::witness).proof(proof_of(id))
    };
    claims.iter().map(complete).collect()
}

fn saved_in(folder: &Dir<'_>) -> Vec<Witness> {
    let read = |file: &include_dir::File<'_>| {
        let text = file.contents_utf8().unwrap_or_default();
        store::from_json(file.path(), text).expect("a compiled-in witness is well formed")
    };
    folder.files().map(read).chain(folder.dirs().flat_map(saved_in)).collect()
}

fn proof_of(id: &str) -> Option<Proof> {
    let mut columns =
        LEDGER.lines().find_map(|row| row.strip_prefix(id)?.strip_prefix('\t'))?.split('\t');
    Some(Proof {
        theorem: columns.next()?.to_owned(),
        negation: columns.next()? == "negation",
        hypotheses: columns
            .next()
            .unwrap_or("")
            .split_terminator("; ")
            .map(str::to_owned)
            .collect(),
    })
}

fn square(value: f64) -> f64 {
    value * value
}

/// Whether the value is a level of confidence.
fn is_level(delta: f64) -> bool {
    delta > 0.0 && delta < 1.0
}
