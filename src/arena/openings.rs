//! Where the games start: a book, or random moves that leave the game near level.

use super::ArenaError;
use crate::engine::{Engine, GameId, Limits, Opening, Position};
use crate::model::Random;

/// The search that tells whether an opening is level. A playout costs as much as many nodes.
const SCREENING_NODES: u64 = 1500;
const SCREENING_PLAYOUTS: u64 = 200;
/// After these the most level one must do: some games have no level position.
const MOST_TRIES: usize = 30;

impl Opening {
    /// Fails unless a game can be played from here.
    pub fn check(&self, game: GameId) -> Result<(), ArenaError> {
        match Position::after(game, self, None, 0)?.result() {
            Some(_) => Err(ArenaError::Setup("the game is already over".into())),
            None => Ok(()),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Openings {
    /// In order, and then round again.
    Book(Vec<Opening>),
    /// On a board of the usual size, or of `size` cells a side.
    Random { seed: u64, size: Option<usize> },
}

impl Openings {
    /// The same for the same `index`, on every machine.
    pub fn get(&self, game: GameId, index: u64) -> Result<Opening, ArenaError> {
        match self {
            Self::Book(book) => match index.checked_rem(book.len() as u64) {
                Some(index) => Ok(book[index as usize].clone()),
                None => Err(ArenaError::Setup("there is no opening to play".into())),
            },
            Self::Random { seed, size } => near_level(game, *size, &mut Random::stream(*seed, index)),
        }
    }
}

fn near_level(game: GameId, size: Option<usize>, random: &mut Random) -> Result<Opening, ArenaError> {
    let setup = |error: crate::engine::EngineError| ArenaError::Setup(error.to_string());
    let mut judge = Engine::new(game);
    judge.set_option("Hash", "1").map_err(setup)?;
    let mut best = (i32::MAX, Position::after(game, &Opening::default(), size, 0)?.opening());
    for _ in 0..MOST_TRIES {
        let mut board = Position::after(game, &Opening::default(), size, random.word())?;
        let traits = board.game.conventions();
        for _ in 0..traits.opening_plies + random.below(2) {
            let mut moves = board.legal_moves();
            // A pass opens nothing, and would let the other side end the game.
            moves.retain(|mv| mv != "pass");
            let Some(mv) = moves.get(random.below(moves.len())) else { break };
            board.play(mv)?;
            board.play_implied()?;
        }
        if board.result().is_some() {
            continue;
        }
        let opening = board.opening();
        judge.copy_position(&board);
        let nodes = Some(if traits.uses_playouts { SCREENING_PLAYOUTS } else { SCREENING_NODES });
        let answer = judge.search(&Limits { nodes, ..Limits::default() });
        let lead = answer.info.variations.first().map_or(i32::MAX, |line| line.score.0.abs());
        if lead <= traits.level_score {
            return Ok(opening);
        } else if lead < best.0 {
            best = (lead, opening);
        }
    }
    Ok(best.1)
}
