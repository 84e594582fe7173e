//! What a policy that probes and then commits shows of itself.

use super::{assert_close, pulls, started};
use crate::bandit::Arms;
use crate::policy::rlb;
use crate::policy::tally::Tally;

#[test]
fn a_tally_has_the_mean_and_the_squares_about_it() {
    let mut tally = Tally::default();
    [2.0, 4.0, 9.0, 5.0].into_iter().for_each(|reward| tally.add(reward));
    assert_eq!(tally, Tally { count: 4, mean: 5.0, scatter: 26.0 });
}

#[test]
fn it_has_no_belief_while_it_probes_and_ofuls_afterwards() {
    let arms = Arms::new([[1.0], [2.0]]).unwrap();
    let mut policy = started(&rlb(), &arms, "k=3 noise=0 norm=2 reuse=yes");
    assert!(policy.scores().is_none() && policy.belief().is_none());
    pulls(&mut *policy, &[0.5, 1.0], 6);
    // V is 1 + 3 + 12, so θ̂ is 7.5/16 and the radius of 2 adds half of each feature.
    assert_close(&policy.belief().unwrap().estimate(), &[15.0 / 32.0]);
    assert_close(&policy.scores().unwrap(), &[31.0 / 32.0, 31.0 / 16.0]);
}

#[test]
fn ucb_takes_over_the_probes_rewards_and_still_tries_the_other_arms() {
    let arms = Arms::new([[1.0], [2.0], [3.0]]).unwrap();
    let mut policy = started(&rlb(), &arms, "k=4 noise=0 reuse=yes");
    pulls(&mut *policy, &[5.0, -7.0], 8);
    let (bonus, scores) = ((2.0 * libm::log(8.0) / 4.0).sqrt(), policy.scores().unwrap());
    assert_close(&scores[..2], &[5.0 + bonus, -7.0 + bonus]);
    assert_eq!((policy.chose_ucb(), scores[2]), (Some(true), f64::INFINITY));
}

#[test]
fn rewards_that_were_forced_on_a_later_probe_count_toward_it() {
    let arms = Arms::new([[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]).unwrap();
    let mut policy = started(&rlb(), &arms, "k=2");
    policy.observe_batch(&[1, 1, 2], &[0.0; 3], &[]).unwrap();
    assert_eq!(pulls(&mut *policy, &[0.0; 3], 3), [0, 0, 2]);
    assert_eq!(policy.chose_ucb(), Some(false));
}
