//! The games that a policy plays against itself.
//!
//! The network is not told the komi, so the komi is free to follow the game. It is kept where the game is even, and both
//! players then fight for every point up to the end.

use std::io;
use std::sync::Arc;

use parking_lot::Mutex;

use super::episode::owner_as_byte;
use super::games::Games;
use super::searched_game::{SearchedGame, SearchedMove};
use crate::engine::Playable;
use crate::learn::selfplay::file::LONGEST_GAME;
use crate::learn::selfplay::{AfterGame, Output};
use crate::model::resources::Resources;
use crate::model::{Path, Planar, Random, Style, for_player};
use crate::network::FromWeights;
use crate::network::planar::{Pass, Policy, Prediction};
use crate::runtime::{Control, ThreadPool};
use crate::search::mcts::gumbel::{self, Improvement};
use crate::search::{Goal, Task};
use crate::table::Store;

/// A game opens with up to this many moves that are drawn uniformly, which no policy would play.
const MOST_RANDOM_MOVES: usize = 3;
/// The komi moves only when the win rate is further than this from even, in logits. Each change empties the cache.
const MOST_IMBALANCE: f32 = 0.6;
/// A game is adjudicated once every cell's ownership has been beyond this, for so many plies in a row.
const SETTLED: (f32, usize) = (0.85, 3);
/// One game in this many is played to its end instead, so that a wrong certainty is found out.
const PLAYED_OUT_ONE_IN: usize = 4;
/// A game that has more moves than this for each cell is cut short.
const MOST_MOVES_A_CELL: usize = 2;

pub struct SelfPlay<'a, G: Playable> {
    pub policy: Arc<Policy>,
    pub openings: &'a Games<G>,
    pub seed: u64,
    pub simulations: usize,
    /// Each thread searches in this many MiB.
    pub hash: usize,
    pub threads: usize,
    /// The games in progress are abandoned once this is true.
    pub is_over: &'a (dyn Fn() -> bool + Sync),
}

impl<G: Playable + Planar> SelfPlay<'_, G> {
    /// See [`Output::add_games`].
    pub fn run(&self, output: &mut Output, after_game: AfterGame) -> io::Result<()> {
        let memory = || (Store::new(self.hash), Pass::default());
        let play = |(store, pass): &mut (Store, Pass), number, _: &Mutex<&mut Output>| {
            store.clear();
            self.play(store, pass, &mut Random::stream(self.seed, number))
        };
        output.add_games(u64::MAX, self.threads, memory, play, after_game)
    }

    /// The text of a first position. A recorded game is followed if its board is of the size that was drawn.
    fn opening(&self, random: &mut Random) -> String {
        let board = G::self_play_board(random);
        let recorded = (!self.openings.training.is_empty()).then(|| self.openings.draw_move(random));
        let recorded = recorded.map(|(game, ply)| game.before(ply)).filter(|position| position.side() == board.side());
        let mut position = recorded.unwrap_or(board);
        for _ in 0..random.below(MOST_RANDOM_MOVES + 1).min(random.below(MOST_RANDOM_MOVES + 1)) {
            let on_cells: Vec<_> = position.moves().into_iter().filter(|&mv| position.cell(mv).is_some()).collect();
            random.pick(&on_cells).into_iter().for_each(|mv| position.play(mv));
        }
        position.with_komi(0.0).text(Style::PLAIN)
    }

    fn play(&self, store: &mut Store, pass: &mut Pass, random: &mut Random) -> io::Result<Option<SearchedGame>> {
        let start = self.opening(random);
        let mut position = G::parse(&start, Style::PLAIN).map_err(io::Error::other)?;
        position.configure(Style::PLAIN, &Resources::holding(self.policy.clone()));
        let longest = LONGEST_GAME.min(MOST_MOVES_A_CELL * position.side().pow(2));
        let is_played_out = random.below(PLAYED_OUT_ONE_IN) == 0;
        let (mut path, mut moves, mut settled_plies) = (Path::default(), Vec::new(), 0);
        let owners = loop {
            if (self.is_over)() {
                return Ok(None);
            } else if position.outcome().is_some() {
                break position.final_owners(random);
            }
            let prediction = Prediction::of(pass.run(&self.policy.network, &position.planes(), false));
            let owners = prediction.owners.iter().map(|&owner| for_player(position.mover(), owner));
            settled_plies = if owners.clone().all(|owner| owner.abs() > SETTLED.0) { settled_plies + 1 } else { 0 };
            if settled_plies >= SETTLED.1 && !is_played_out {
                break owners.map(f32::signum).collect();
            } else if moves.len() == longest {
                break owners.collect();
            }
            if prediction.win_logit(position.komi()).abs() > MOST_IMBALANCE {
                position = position.with_komi(prediction.median.round());
            }
            let Improvement { sampled, best, policy } = self.search(&position, &path, store, random.word())?;
            // Sampling varies the openings. Later it would only add noise to the result.
            let code = if moves.len() < 2 * position.side() { sampled } else { best };
            moves.push(SearchedMove::new(code, &policy));
            let mv = position.decode(code).expect("the search chose a legal move");
            path.advance(&mut position, mv);
        };
        Ok(Some(SearchedGame { start, owners: owners.into_iter().map(owner_as_byte).collect(), moves }))
    }

    fn search(&self, root: &G, path: &Path, store: &mut Store, seed: u64) -> io::Result<Improvement> {
        let task = Task {
            root,
            path,
            moves: &path.moves(root),
            bans: &[],
            evaluator: &G::Evaluator::create(None),
            tablebase: None,
            tuned: &G::PARAMETERS,
            goal: Goal::default(),
            seed,
            control: &Control::new(None, None),
            pool: &ThreadPool::default(),
            report: &|_| (),
        };
        gumbel::search(&task, store, self.simulations).map_err(io::Error::other)
    }
}
