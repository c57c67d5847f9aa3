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
use crate::model::{LeafQuery, Path, Planar, Random, Style, for_player};
use crate::network::FromWeights;
use crate::network::planar::{Pass, Policy, Prediction};
use crate::runtime::{Control, ThreadPool};
use crate::search::mcts::gumbel::{self, Improvement};
use crate::search::{Goal, Task};
use crate::table::Store;

/// If there are openings, this share of the games starts inside one of them.
const RECORDED_SHARE: f32 = 0.5;
/// A game opens with up to this many moves that are drawn uniformly, which no policy would play.
const MOST_RANDOM_MOVES: usize = 3;
/// The komi moves only when the win rate is further than this from even, in logits. Each change empties the cache.
const MOST_IMBALANCE: f32 = 0.6;
/// A game is adjudicated once every cell's predicted ownership is beyond this, and the playouts agree with it.
const SETTLED: f32 = 0.85;
/// One game in this many is played to its end instead, so that the policy learns when to pass.
const PLAYED_OUT_ONE_IN: usize = 4;
/// Every move is searched on a board of up to this many cells. A game's cost grows with the square of its cells, so a larger
/// board searches fewer moves in that proportion, and the policy plays the rest alone (Wu's playout cap randomisation, 2019).
const ALL_SEARCHED_CELLS: usize = 81;
/// Between searches, the adjudication is tried at intervals of this many plies.
const ADJUDICATION_PLIES: usize = 8;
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

    /// The text of a first position.
    fn opening(&self, random: &mut Random) -> String {
        let mut position = if !self.openings.training.is_empty() && random.fraction() < RECORDED_SHARE {
            let (game, ply) = self.openings.draw_move(random);
            game.before(ply)
        } else {
            G::self_play_start(random)
        };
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
        let searched_share = (ALL_SEARCHED_CELLS as f32 / position.side().pow(2) as f32).powi(2);
        let (mut path, mut moves) = (Path::default(), Vec::new());
        while position.outcome().is_none() && moves.len() < longest {
            if (self.is_over)() {
                return Ok(None);
            }
            let is_searched = random.fraction() < searched_share;
            if is_searched || moves.len() % ADJUDICATION_PLIES == 0 {
                let prediction = Prediction::of(pass.run(&self.policy.network, &position.planes(), false));
                if !is_played_out && !moves.is_empty() && is_settled(&position, &prediction, random) {
                    break;
                }
                if prediction.win_logit(position.komi()).abs() > MOST_IMBALANCE {
                    position = position.with_komi(prediction.median.round());
                }
            }
            let (code, policy) = if is_searched {
                let Improvement { sampled, best, policy } = self.search(&position, &path, store, random.word())?;
                // Sampling varies the openings. Later it would only add noise to the result.
                (if moves.len() < 2 * position.side() { sampled } else { best }, policy)
            } else {
                (unsearched_move(&position, &path, random), Vec::new())
            };
            moves.push(SearchedMove::new(code, &policy));
            let mv = position.decode(code).expect("a legal move was chosen");
            path.advance(&mut position, mv);
        }
        let owners = position.final_owners(random).into_iter().map(f32::round).map(owner_as_byte).collect();
        Ok(Some(SearchedGame { start, owners, moves }))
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

/// The network's word is not enough. If it took a dead group for alive, both players would leave that group alone, and the
/// game would confirm the mistake.
fn is_settled<G: Planar>(position: &G, prediction: &Prediction, random: &mut Random) -> bool {
    let predicted = || prediction.owners.iter().map(|&owner| for_player(position.mover(), owner));
    predicted().all(|owner| owner.abs() > SETTLED)
        && predicted().zip(position.final_owners(random)).all(|(predicted, played)| predicted.round() == played.round())
}

/// Draws a move in proportion to the square of its prior, which varies the games with few blunders.
fn unsearched_move<G: Playable>(position: &G, path: &Path, random: &mut Random) -> u16 {
    let (_, priors) = LeafQuery::new(Random::new(random.word())).evaluate_with_priors(position, &position.moves());
    let mut drawn: Vec<_> =
        priors.into_iter().map(|(code, prior)| (code, 2.0 * prior.ln() + random.gumbel())).collect();
    drawn.sort_by(|one, other| other.1.total_cmp(&one.1));
    let is_legal = |&code: &u16| position.decode(code).is_some_and(|mv| !path.forbids(position, &position.after(mv)));
    drawn.into_iter().map(|(code, _)| code).find(is_legal).expect("a game that is not over has a legal move")
}
