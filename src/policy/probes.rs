//! Which arms a test of linearity pulls.

use crate::bandit::Arms;
use crate::numeric::{Span, Stream};

/// How many draws of a basis may be rejected before it is built arm by arm.
const REJECTIONS: usize = 1000;

/// The first arms that span the rest, then the first other arm if there is one.
/// The number of the former comes second.
pub(crate) fn first(arms: &Arms) -> (Vec<usize>, usize) {
    let mut probes = independent(arms, &mut arms.empty_span(), 0..arms.count());
    let rank = probes.len();
    probes.extend((0..arms.count()).find(|arm| probes.binary_search(arm).is_err()));
    (probes, rank)
}

/// Distinct arms in random order: as many independent ones as the arms' rank, which comes second,
/// then up to `extra` others.
///
/// Every such tuple is as likely as any other, since a dependent basis is drawn again. If 1000
/// draws in a row are dependent, the basis is built in turn instead, each arm uniform among those
/// outside the span so far. That happens less than once in 20,000 times wherever 1% of draws are
/// independent.
pub(crate) fn random(arms: &Arms, extra: usize, stream: &mut Stream) -> (Vec<usize>, usize) {
    let mut deck: Vec<_> = (0..arms.count()).collect();
    let mut deal = |deck: &mut [usize], at: usize| {
        deck.swap(at, at + stream.below(deck.len() - at));
        deck[at]
    };
    let (rank, mut span) = (arms.rank(), arms.empty_span());
    let drawn = (0..REJECTIONS).any(|_| {
        span.clear();
        (0..rank).all(|at| span.extend(arms.get(deal(&mut deck, at))))
    });
    if !drawn {
        span.clear();
        let shuffled = (0..deck.len()).map(|at| deal(&mut deck, at));
        let basis = independent(arms, &mut span, shuffled);
        deck.retain(|arm| !basis.contains(arm));
        deck.splice(..0, basis);
    }
    let count = span.rank().saturating_add(extra).min(deck.len());
    for at in span.rank()..count {
        deal(&mut deck, at);
    }
    deck.truncate(count);
    (deck, span.rank())
}

/// Each candidate that lies outside the span of those before it.
fn independent(
    arms: &Arms,
    span: &mut Span,
    candidates: impl Iterator<Item = usize>,
) -> Vec<usize> {
    candidates.filter(|&arm| span.extend(arms.get(arm))).take(arms.rank()).collect()
}
