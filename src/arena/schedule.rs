//! Who plays whom, with which opening, in each game of a tournament.
//!
//! Games count from 0. Games 2n and 2n + 1 are a pair: the same engines play the same opening with the colours swapped.
//! Every pairing plays its pair from one opening before any pairing goes on to the next, so a longer tournament begins
//! with the games of a shorter one.

/// Two engines by their places in the tournament. The first of them moves first in the first game of each pair.
pub type Pairing = [usize; 2];

#[derive(Clone, Debug)]
pub struct Schedule {
    pub engines: usize,
    pub pairings: Vec<Pairing>,
}

impl Schedule {
    pub fn round_robin(engines: usize) -> Self {
        // With the engines in a circle, each plays its neighbours, then those two places away, and so on. That keeps
        // the engines' numbers of games level in the middle of an opening, and their colours if `--games` is odd.
        let circle = (1..=engines / 2)
            .flat_map(|gap| (0..if 2 * gap == engines { gap } else { engines }).map(move |one| (one, gap)));
        let pairing = |(one, gap): (usize, usize)| [one, (one + gap) % engines];
        Self { engines, pairings: circle.map(pairing).collect() }
    }

    /// The first engine plays each of the others.
    pub fn gauntlet(engines: usize) -> Self {
        let pairing = |other: usize| if other % 2 == 1 { [0, other] } else { [other, 0] };
        Self { engines, pairings: (1..engines).map(pairing).collect() }
    }

    pub fn is_gauntlet(&self) -> bool {
        self.engines > 2 && self.pairings.len() == self.engines - 1
    }

    /// The place of a game's pairing in `pairings`.
    pub fn pairing_of(&self, game: u64) -> usize {
        (game / 2 % self.pairings.len() as u64) as usize
    }

    pub fn opening_of(&self, game: u64) -> u64 {
        game / 2 / self.pairings.len() as u64
    }

    /// The engines of the first and the second player.
    pub fn players_of(&self, game: u64) -> [usize; 2] {
        let [one, other] = self.pairings[self.pairing_of(game)];
        if game.is_multiple_of(2) { [one, other] } else { [other, one] }
    }

    /// The games in order, if each pairing plays `count` of them.
    pub fn games(&self, count: u64) -> impl Iterator<Item = u64> {
        let begun = (0..).take_while(move |&game| 2 * self.opening_of(game) < count);
        begun.filter(move |&game| 2 * self.opening_of(game) + game % 2 < count)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};

    use super::*;

    #[test]
    fn every_pairing_plays_every_opening_with_both_colours_and_none_runs_ahead() {
        for engines in 2..12 {
            for (schedule, pairings) in [
                (Schedule::round_robin(engines), engines * (engines - 1) / 2),
                (Schedule::gauntlet(engines), engines - 1),
            ] {
                let (mut seen, mut played) = (HashSet::new(), HashMap::new());
                for game in schedule.games(5) {
                    let [first, second] = schedule.players_of(game);
                    assert!(first != second && seen.insert((first, second, schedule.opening_of(game))));
                    *played.entry([first.min(second), first.max(second)]).or_insert(0) += 1;
                    let fewest = if played.len() < pairings { 0 } else { *played.values().min().unwrap() };
                    assert!(played.values().all(|&count| count <= fewest + 2));
                }
                assert!(played.len() == pairings && played.values().all(|&count| count == 5));
                for engine in 0..engines {
                    let [first, second] = [0, 1].map(|side| {
                        schedule.games(5).filter(|&game| schedule.players_of(game)[side] == engine).count()
                    });
                    assert!(first.abs_diff(second) <= 1, "engine {engine} of {engines}");
                }
            }
        }
    }
}
