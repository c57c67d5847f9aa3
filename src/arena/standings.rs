//! The results of a tournament so far.

use std::collections::{HashMap, HashSet};

use super::ratings::{Rating, ratings};
use super::{Schedule, Totals};
use crate::model::{Outcome, Player, for_player};

/// All that the standings need to know of one game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GameScore {
    /// The game's number in the [`Schedule`].
    pub number: u64,
    /// The outcome for the first player.
    pub outcome: Outcome,
    /// The player whose engine committed a fault.
    pub offender: Option<Player>,
    /// A hash of the position after the opening and of the moves that the engines chose.
    pub key: u64,
}

impl GameScore {
    /// The player whose engine stands first in the pairing.
    fn first_engine(&self) -> Player {
        Player::BOTH[(self.number % 2) as usize]
    }

    pub fn first_engines_outcome(&self) -> Outcome {
        for_player(self.first_engine(), self.outcome)
    }
}

pub struct Standings {
    pub schedule: Schedule,
    /// The totals are in the order of the schedule's pairings.
    pub totals: Vec<Totals>,
    /// Every game before this one is finished, and so are those in `finished_later`.
    first_unfinished: u64,
    finished_later: HashSet<u64>,
    /// For each pair with only one game finished, this holds that game's half points and key.
    halves: HashMap<u64, (usize, u64)>,
    /// The keys of the finished pairs reveal a pair that repeats an earlier one of its pairing.
    seen: HashSet<u64>,
    pub(super) repeats_in_a_row: u64,
}

impl Standings {
    pub fn new(schedule: &Schedule) -> Self {
        let (first_unfinished, finished_later, halves, seen, repeats_in_a_row) = Default::default();
        let (schedule, totals) = (schedule.clone(), vec![Totals::default(); schedule.pairings.len()]);
        Self { schedule, totals, first_unfinished, finished_later, halves, seen, repeats_in_a_row }
    }

    /// Continues a match of which only the totals were kept. Its unfinished pairs are given up.
    pub fn of_match(totals: Totals) -> Self {
        Self { first_unfinished: 2 * totals.next_opening, totals: vec![totals], ..Self::new(&Schedule::round_robin(2)) }
    }

    pub fn is_finished(&self, game: u64) -> bool {
        game < self.first_unfinished || self.finished_later.contains(&game)
    }

    pub fn add(&mut self, game: &GameScore) {
        self.finished_later.insert(game.number);
        while self.finished_later.remove(&self.first_unfinished) {
            self.first_unfinished += 1;
        }
        let pairing = self.schedule.pairing_of(game.number);
        let (totals, half_points) = (&mut self.totals[pairing], game.first_engines_outcome().choose([0, 1, 2]));
        *[&mut totals.losses, &mut totals.draws, &mut totals.wins][half_points] += 1;
        game.offender.iter().for_each(|&player| totals.faults[usize::from(player != game.first_engine())] += 1);
        totals.next_opening = totals.next_opening.max(self.schedule.opening_of(game.number) + 1);
        // The rotation tells apart two pairs that have the same games with the colours swapped.
        let key = game.key.rotate_left((game.number % 2) as u32);
        match self.halves.remove(&(game.number / 2)) {
            Some((other_points, other_key)) => {
                totals.pentanomial[half_points + other_points] += 1;
                let is_repeat = !self.seen.insert((key ^ other_key).wrapping_add(pairing as u64));
                totals.repeats += u64::from(is_repeat);
                self.repeats_in_a_row = if is_repeat { self.repeats_in_a_row + 1 } else { 0 };
            }
            None => drop(self.halves.insert(game.number / 2, (half_points, key))),
        }
    }

    pub fn pairings(&self) -> impl Iterator<Item = ([usize; 2], &Totals)> {
        self.schedule.pairings.iter().copied().zip(&self.totals)
    }

    /// Adds up a count over all the pairings.
    pub fn sum(&self, count: impl Fn(&Totals) -> u64) -> u64 {
        self.totals.iter().map(count).sum()
    }

    /// The number of faults by each engine.
    pub fn faults(&self) -> Vec<u64> {
        let mut faults = vec![0; self.schedule.engines];
        for (engines, totals) in self.pairings() {
            engines.into_iter().zip(totals.faults).for_each(|(engine, count)| faults[engine] += count);
        }
        faults
    }

    /// Returns each engine with its rating, the strongest first.
    pub fn ranking(&self) -> Vec<(usize, Rating)> {
        let mut ranking: Vec<_> = ratings(self.schedule.engines, self.pairings()).into_iter().enumerate().collect();
        // Rounding keeps engines with equal results in their given order.
        ranking.sort_by_key(|(_, rating)| std::cmp::Reverse(rating.elo.map(|elo| (100.0 * elo).round() as i64)));
        ranking
    }
}
