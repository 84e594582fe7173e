//! The draws of d + 1 arms in Definition 1 of Ghosh, Chowdhury and Gopalan (2017).
#![allow(dead_code)]

use num_traits::Signed;

use crate::bandit::Arms;
use crate::numeric::{Exact, exact};

/// Every ordered tuple of `size` distinct arms out of `count`, in lexicographic order.
pub(crate) fn probe_tuples(count: usize, size: usize) -> Vec<Vec<usize>> {
    (0..size).fold(vec![Vec::new()], |tuples, _| {
        let longer = tuples.iter().flat_map(|tuple: &Vec<usize>| {
            (0..count).filter(|arm| !tuple.contains(arm)).map(|arm| [&tuple[..], &[arm]].concat())
        });
        longer.collect()
    })
}

/// By how much the linear fit through the first d arms of the tuple misses the last one's mean.
/// `None` if those d are linearly dependent.
pub(crate) fn probe_miss(arms: &Arms, means: &[f64], tuple: &[usize]) -> Option<Exact> {
    let (&last, fitted) = tuple.split_last()?;
    assert_eq!(fitted.len(), arms.dimension(), "a tuple has d + 1 arms");
    let rows: Vec<_> = fitted.iter().map(|&arm| exact::vector(arms.get(arm))).collect();
    let targets: Vec<_> = fitted.iter().map(|&arm| exact::of(means[arm])).collect();
    let (weights, _) = exact::solve(&rows, &targets)?;
    Some((exact::dot(&weights, &exact::vector(arms.get(last))) - exact::of(means[last])).abs())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_order_of_the_probes_has_its_own_miss() {
        let (arms, means) = (Arms::new([[1.0], [2.0], [0.0]]).unwrap(), [3.0, 6.5, 0.25]);
        let misses: Vec<_> = probe_tuples(3, 2)
            .iter()
            .map(|tuple| probe_miss(&arms, &means, tuple).as_ref().map(exact::rounded))
            .collect();
        assert_eq!(misses, [Some(0.5), Some(0.25), Some(0.25), Some(0.25), None, None]);
    }
}
