//! The highest of many lines `intercept + slope·x`, as x rises and lines are replaced.
//!
//! This is a kinetic tournament (Basch, Guibas and Hershberger 1997). Each match remembers the x at
//! which its result, or one below it, will turn. Replacing a line replays O(log N) matches, and
//! raising x replays only those that are due.

#[derive(Clone, Copy, Debug)]
struct Match {
    intercept: f64,
    slope: f64,
    winner: usize,
    due: f64,
}

/// A complete binary tree of matches: the final is at 1, and the lines are the second half.
#[derive(Clone, Debug, Default)]
pub struct Tournament {
    matches: Vec<Match>,
    x: f64,
}

impl Tournament {
    /// `count` lines that are infinitely high, at x = 0.
    pub fn new(count: usize) -> Self {
        let leaves = count.next_power_of_two();
        let leaf = |at: usize| {
            let winner = at.saturating_sub(leaves);
            let intercept = if winner < count { f64::INFINITY } else { f64::NEG_INFINITY };
            Match { intercept, slope: 0.0, winner, due: f64::INFINITY }
        };
        let mut tournament = Self { matches: (0..2 * leaves).map(leaf).collect(), x: 0.0 };
        (1..leaves).rev().for_each(|at| tournament.replay(at));
        tournament
    }

    /// Replaces a line.
    #[inline]
    pub fn set(&mut self, line: usize, intercept: f64, slope: f64) {
        let mut at = self.matches.len() / 2 + line;
        let mut climber = Match { intercept, slope, winner: line, due: f64::INFINITY };
        self.matches[at] = climber;
        while at > 1 {
            climber = play(climber, self.matches[at ^ 1], self.x);
            at /= 2;
            self.matches[at] = climber;
        }
    }

    /// The lowest index of a highest line at `x`, which must not have fallen.
    #[inline]
    pub fn highest(&mut self, x: f64) -> usize {
        self.x = x;
        if self.matches[1].due <= x {
            self.replay_due(1);
        }
        self.matches[1].winner
    }

    /// The height of a line at `x`.
    pub fn height(&self, line: usize, x: f64) -> f64 {
        self.matches[self.matches.len() / 2 + line].height(x)
    }

    fn replay_due(&mut self, at: usize) {
        for below in [2 * at, 2 * at + 1] {
            if self.matches[below].due <= self.x {
                self.replay_due(below);
            }
        }
        self.replay(at);
    }

    fn replay(&mut self, at: usize) {
        self.matches[at] = play(self.matches[2 * at], self.matches[2 * at + 1], self.x);
    }
}

impl Match {
    #[inline]
    fn height(&self, x: f64) -> f64 {
        self.intercept + self.slope * x
    }
}

/// Results are as good as random, so this avoids branches.
#[inline]
fn play(a: Match, b: Match, x: f64) -> Match {
    let (height_a, height_b) = (a.height(x), b.height(x));
    let a_wins = (height_a > height_b) | ((height_a == height_b) & (a.winner < b.winner));
    let pair = [b, a];
    let (winner, loser) = (&pair[usize::from(a_wins)], &pair[usize::from(!a_wins)]);
    // A loser that is no steeper gives infinity or NaN here, and neither is ever the sooner.
    let gaining = loser.slope - winner.slope;
    let turn =
        (winner.intercept - loser.intercept).abs() / if gaining > 0.0 { gaining } else { 0.0 };
    let sooner = |a: f64, b: f64| if a < b { a } else { b };
    Match { due: sooner(turn, sooner(a.due, b.due)), ..*winner }
}
