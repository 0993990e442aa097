//! Rock Paper Scissors Lizard Spock: who beats whom, and the computer's throws.

use std::fmt;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Throw {
    Rock,
    Paper,
    Scissors,
    Lizard,
    Spock,
}

use Throw::{Lizard, Paper, Rock, Scissors, Spock};

pub(crate) const THROWS: [Throw; 5] = [Rock, Paper, Scissors, Lizard, Spock];

/// The winner, the loser, and the sentence that says so.
const RULES: [(Throw, Throw, &str); 10] = [
    (Scissors, Paper, "Scissors cuts Paper"),
    (Paper, Rock, "Paper covers Rock"),
    (Rock, Lizard, "Rock crushes Lizard"),
    (Lizard, Spock, "Lizard poisons Spock"),
    (Spock, Scissors, "Spock smashes Scissors"),
    (Scissors, Lizard, "Scissors decapitates Lizard"),
    (Lizard, Paper, "Lizard eats Paper"),
    (Paper, Spock, "Paper disproves Spock"),
    (Spock, Rock, "Spock vaporizes Rock"),
    (Rock, Scissors, "Rock crushes scissors"),
];

pub(crate) fn sentences() -> impl Iterator<Item = &'static str> {
    RULES.iter().map(|&(_, _, sentence)| sentence)
}

impl Throw {
    pub(crate) fn parse(word: &str) -> Option<Self> {
        THROWS.into_iter().find(|throw| throw.to_string().eq_ignore_ascii_case(word))
    }

    /// Whether this throw beats `other`, and by which rule. None is a draw.
    pub(crate) fn against(self, other: Self) -> Option<(bool, &'static str)> {
        RULES.iter().find_map(|&(winner, loser, sentence)| {
            let applies = (winner, loser) == (self, other) || (winner, loser) == (other, self);
            applies.then_some((winner == self, sentence))
        })
    }

    /// The throws that win against this one, or that lose.
    pub(crate) fn answers(self, win: bool) -> impl Iterator<Item = Self> {
        let fits = move |throw: &Self| throw.against(self).is_some_and(|(won, _)| won == win);
        THROWS.into_iter().filter(fits)
    }
}

impl fmt::Display for Throw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["rock", "paper", "scissors", "lizard", "spock"][*self as usize])
    }
}

/// The computer. A seed gives the same throws on every platform and in every release, which is
/// why the generator is named and its raw output is reduced here.
#[derive(Clone, Debug)]
pub(crate) struct Opponent {
    seed: u64,
    thrown: u32,
    generator: Xoshiro256PlusPlus,
}

impl Opponent {
    pub(crate) fn new(seed: u64) -> Self {
        Self { seed, thrown: 0, generator: Xoshiro256PlusPlus::seed_from_u64(seed) }
    }

    /// The opponent that has this seed, after so many throws.
    pub(crate) fn resume(seed: u64, thrown: u32) -> Self {
        let mut opponent = Self::new(seed);
        (0..thrown).for_each(|_| _ = opponent.throw());
        opponent
    }

    pub(crate) fn progress(&self) -> (u64, u32) {
        (self.seed, self.thrown)
    }

    pub(crate) fn throw(&mut self) -> Throw {
        self.thrown = self.thrown.saturating_add(1);
        // 2^64 leaves 1 over when divided by 5, so without its top value every throw is as likely.
        let raw = std::iter::repeat_with(|| self.generator.next_u64()).find(|&raw| raw != u64::MAX);
        THROWS[(raw.unwrap_or_default() % 5) as usize]
    }
}
