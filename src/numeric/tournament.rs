//! The highest of many lines `intercept + slope·x`, as x rises and lines are replaced.
//!
//! This is a kinetic tournament (Basch, Guibas and Hershberger 1997). Each match remembers the x at
//! which its result, or one below it, will turn. Replacing a line replays O(log N) matches, and
//! raising x replays only those that are due.

use std::hint::select_unpredictable;

#[derive(Clone, Copy, Debug)]
struct Line {
    intercept: f64,
    slope: f64,
}

#[derive(Clone, Copy, Debug)]
struct Match {
    winner: usize,
    due: f64,
}

/// A complete binary tree of matches: the final is at 1, and the second half are the lines alone.
#[derive(Clone, Debug, Default)]
pub struct Tournament {
    lines: Vec<Line>,
    matches: Vec<Match>,
    x: f64,
}

impl Tournament {
    /// `count` lines that are infinitely high, at x = 0.
    pub fn new(count: usize) -> Self {
        let leaves = count.next_power_of_two();
        let mut lines = vec![Line { intercept: f64::INFINITY, slope: 0.0 }; count];
        lines.resize(leaves, Line { intercept: f64::NEG_INFINITY, slope: 0.0 });
        let leaf = |at: usize| Match { winner: at.saturating_sub(leaves), due: f64::INFINITY };
        let mut tournament = Self { lines, matches: (0..2 * leaves).map(leaf).collect(), x: 0.0 };
        (1..leaves).rev().for_each(|at| tournament.replay(2 * at, at));
        tournament
    }

    /// Replaces a line.
    #[inline]
    pub fn set(&mut self, line: usize, intercept: f64, slope: f64) {
        self.lines[line] = Line { intercept, slope };
        self.replay(self.lines.len() + line, 1);
    }

    /// The lowest index of a highest line at `x`, which must not have fallen.
    #[inline]
    pub fn highest(&mut self, x: f64) -> usize {
        self.x = x;
        self.replay_due(1);
        self.matches[1].winner
    }

    /// The height of a line at `x`.
    #[inline]
    pub fn height(&self, line: usize, x: f64) -> f64 {
        self.lines[line].intercept + self.lines[line].slope * x
    }

    fn replay_due(&mut self, at: usize) {
        if self.matches[at].due <= self.x {
            self.replay_due(2 * at);
            self.replay_due(2 * at + 1);
            self.replay(2 * at, at);
        }
    }

    /// Replays the matches above `at`, up to the one at `last`. Their results are as good as
    /// random, so this avoids branches, and no match waits for more of the last than a maximum.
    #[inline]
    fn replay(&mut self, mut at: usize, last: usize) {
        let Match { mut winner, mut due } = self.matches[at];
        let mut height = self.height(winner, self.x);
        while at > last {
            let other = self.matches[at ^ 1];
            let rival = self.height(other.winner, self.x);
            let upset = (rival > height) | ((rival == height) & (at % 2 == 1));
            let loser = self.lines[select_unpredictable(upset, winner, other.winner)];
            winner = select_unpredictable(upset, other.winner, winner);
            height = if rival > height { rival } else { height };
            // A loser that is no steeper gives infinity or NaN here, and neither is the sooner.
            let gaining = loser.slope - self.lines[winner].slope;
            let behind = (self.lines[winner].intercept - loser.intercept).abs();
            let turn = behind / if gaining > 0.0 { gaining } else { 0.0 };
            let sooner = |a: f64, b: f64| if a < b { a } else { b };
            due = sooner(sooner(turn, other.due), due);
            at /= 2;
            self.matches[at] = Match { winner, due };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::{Key, vector};

    #[test]
    fn the_winner_is_the_one_that_a_scan_finds() {
        for count in [1, 2, 3, 8, 37] {
            let (mut tournament, mut stream) = (Tournament::new(count), Key::new(0).stream());
            for step in 0..2000 {
                // On a grid, so that lines often coincide or cross exactly at x.
                let (x, slope) = (f64::from(step) / 4.0, stream.below(9) as f64);
                tournament.set(stream.below(count), stream.below(40) as f64 - slope * x, slope);
                let expected = vector::argmax((0..count).map(|line| tournament.height(line, x)));
                assert_eq!(tournament.highest(x), expected, "{count} lines at {x}");
            }
        }
    }
}
