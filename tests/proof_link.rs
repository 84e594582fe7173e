//! Ties the crate to the Coq development in `proofs/`, without running Coq.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use banditcheck::bandit::Arms;
use banditcheck::misspec::{self, Sample};

fn proofs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("proofs")
}

/// The header and the rows of a tab-separated file in `proofs/`.
fn table(name: &str) -> (Vec<String>, Vec<Vec<String>>) {
    let text = fs::read_to_string(proofs().join(name)).unwrap();
    let mut lines = text.lines().map(|line| line.split('\t').map(String::from).collect::<Vec<_>>());
    let header = lines.next().unwrap();
    let rows: Vec<_> = lines.collect();
    assert!(!rows.is_empty(), "{name} has no rows");
    for row in &rows {
        assert_eq!(row.len(), header.len(), "{name} has a ragged row: {row:?}");
    }
    (header, rows)
}

fn declared_theorems() -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for entry in fs::read_dir(proofs().join("theories")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "v") {
            let source = fs::read_to_string(path).unwrap();
            names.extend(source.lines().filter_map(|line| {
                line.trim_start().strip_prefix("Theorem ")?.split(' ').next().map(String::from)
            }));
        }
    }
    names
}

/// Reads `3` or `-3/4`. Only dyadic fractions pass, so that `f64` holds the number Coq sees.
fn dyadic(text: &str) -> f64 {
    let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
    let (numerator, denominator): (i32, u32) =
        (numerator.parse().unwrap(), denominator.parse().unwrap());
    assert!(denominator.is_power_of_two(), "{text} is not exact in floating point");
    f64::from(numerator) / f64::from(denominator)
}

fn dyadics(text: &str) -> Vec<f64> {
    text.split(',').map(dyadic).collect()
}

#[test]
fn every_theorem_in_the_ledger_is_in_the_sources() {
    let declared = declared_theorems();
    for row in table("ledger.tsv").1 {
        let (claim, theorem) = (&row[0], &row[1]);
        assert!(declared.contains(theorem), "{claim} names {theorem}, which no Coq file declares");
    }
}

#[test]
fn the_checkers_agree_with_coq_on_the_shared_cases() {
    const FIRST_ANSWER: usize = 5;
    let (header, rows) = table("cases.tsv");
    let definitions = misspec::builtin();
    for (column, id) in header.iter().enumerate().skip(FIRST_ANSWER) {
        let definition = definitions.iter().find(|definition| definition.id() == id).unwrap();
        let answers: BTreeSet<_> = rows.iter().map(|row| row[column].as_str()).collect();
        assert_eq!(answers, BTreeSet::from(["no", "yes"]), "{id} needs cases of both kinds");

        for row in &rows {
            let [case, level, weights, features, means, ..] = &row[..] else { panic!("{row:?}") };
            let arms = Arms::new(features.split(';').map(dyadics)).unwrap();
            let sample = Sample::new(arms, dyadics(weights), dyadics(means)).unwrap();
            let parameters = vec![dyadic(level); definition.parameters().len()];
            let by_coq = row[column] == "yes";

            assert_eq!(
                definition.holds(&sample, &parameters),
                by_coq,
                "the floating-point checker of {id} disagrees with Coq on {case}"
            );
            assert_eq!(
                definition.holds_exactly(&sample, &parameters),
                Some(by_coq),
                "the exact checker of {id} disagrees with Coq on {case}"
            );
        }
    }
}
