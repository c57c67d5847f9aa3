//! The one place where a game's types are erased. Above it, positions and moves are text.

use std::any::Any;

use super::event::{Answer, Emit};
use super::limits::Limits;
use super::options::Options;
use super::session::Session;
use crate::model::presentation::Scene;
use crate::model::{Depth, NotationError, Outcome, Player, Score, Style};
use crate::records::{DeadStones, FinalScore, Forecast, Framed, GameRecord, GtpSetup};
use crate::runtime::{Control, Meter, Stopped};
use crate::search::classic::{self, Aids};
use crate::search::{Algorithm, mcts, proof_number};
use crate::table::OutOfMemory;

/// What a picture of a search needs to know about one node. Moves go by their codes, as they do in a [`Trace`].
#[derive(Default)]
pub struct NodeFacts {
    pub key: u64,
    /// None where the `symmetry` aid does not apply.
    pub symmetric_key: Option<u64>,
    pub moves: Vec<u16>,
    /// The moves that a quiescence search plays out.
    pub noisy_moves: Vec<u16>,
}

#[derive(Clone, Copy)]
pub struct TraceLimits {
    pub depth: Option<Depth>,
    pub nodes: u64,
    pub seed: u64,
}

/// The tree that a search visited.
pub enum Trace {
    Classic(classic::Trace),
    /// The tree, and the search's notes for the user.
    Mcts(mcts::Snapshot, Vec<String>),
    /// The tree, and whether some line was too long to follow.
    ProofNumber(proof_number::Record, bool),
}

/// A game or a puzzle in progress. A puzzle keeps the defaults, since only tools for two players call those methods.
pub trait AnyGame: Send + Sync {
    fn duplicate(&self) -> Box<dyn AnyGame>;

    /// Takes up the style of the options, and whatever they have loaded.
    fn configure(&mut self, options: &Options);

    /// Fails if the rules lack something that no position holds, such as a word list.
    fn check_resources(&self) -> Result<(), String> {
        Ok(())
    }

    /// The typed position, for a dialect that knows its game.
    fn as_any(&self) -> &dyn Any;

    // The rules.

    fn mover(&self) -> Player {
        Player::First
    }

    fn legal_moves(&self) -> Vec<String>;

    /// See [`crate::model::Path::plausible_moves`].
    fn plausible_moves(&self) -> Vec<String> {
        self.legal_moves()
    }

    /// Makes one move, and returns it in its standard spelling. An illegal move changes nothing.
    fn make(&mut self, word: &str) -> Result<String, NotationError>;

    /// Takes back the last `plies` moves.
    fn unmake(&mut self, plies: usize);

    /// A forced move that a list of moves may leave out, such as a pass in Othello.
    fn implied_move(&self) -> Option<String> {
        None
    }

    /// How the game has ended for the first player, draws by repetition included.
    fn result(&self) -> Option<Outcome>;

    /// Plays a move that some rule set of the game allows, and tells whether there is one. It cannot be taken back.
    fn impose(&mut self, _word: &str) -> bool {
        false
    }

    /// Lets `mover` play next, out of turn if the game's dialects allow that.
    fn give_turn(&mut self, _mover: Player) {}

    /// Takes back any [`AnyGame::give_turn`] since the last move.
    fn restore_turn(&mut self) {}

    /// The legal moves that lead to a mirrored or rotated image of the position after `word`, which is among them.
    fn mirror_moves(&self, _word: &str) -> Vec<String> {
        Vec::new()
    }

    // Searching.

    fn search(
        &self,
        session: &mut Session,
        limits: &Limits,
        options: &Options,
        control: &Control,
        emit: Emit,
    ) -> Answer;

    /// Counts the move sequences of `depth` plies.
    fn perft(&mut self, depth: usize, meter: &mut Meter) -> Result<u64, Stopped>;

    /// The static evaluation, for the mover.
    fn evaluate(&self, session: &mut Session) -> Score;

    /// Gets the memory ready, so that the first move of a game does not pay for that.
    fn warm_up(&self, session: &mut Session, options: &Options);

    /// See [`crate::model::Tactics::expected_moves`]. One search of a puzzle finds every move.
    fn expected_moves(&self) -> u32 {
        1
    }

    /// See [`crate::model::Tactics::height`].
    fn height(&self) -> Option<Depth> {
        None
    }

    /// Whether the game has an exact solver of its own for this position.
    fn has_solver(&self) -> bool {
        false
    }

    /// See [`crate::solver::Solver::has_book`].
    fn has_book(&self) -> bool {
        false
    }

    /// Runs a search that records its tree. None if a classic algorithm did not finish within the nodes.
    fn trace(&self, _algorithm: Algorithm, _aids: Aids, _limits: TraceLimits) -> Result<Option<Trace>, OutOfMemory> {
        Ok(None)
    }

    fn node_facts(&self) -> NodeFacts {
        NodeFacts::default()
    }

    /// The text of the legal move that has this code.
    fn decode(&self, _code: u16) -> Option<String> {
        None
    }

    // Text and pictures.

    fn style(&self) -> Style {
        Style::PLAIN
    }

    fn text(&self) -> String;

    /// The text from which another game could go on, with any running move counter.
    fn setup_text(&self) -> String {
        self.text()
    }

    fn diagram(&self) -> String;

    /// The board as `viewer` sees it, with the move that was made `plies_ago` marked.
    fn scene(&self, _viewer: Player, _plies_ago: Option<usize>) -> Scene {
        Scene { sketch: None, diagram: self.diagram(), earlier_diagram: None, caption: None, ending: None }
    }

    /// See [`crate::model::Presented::tile_owners`].
    fn tile_owners(&self) -> Option<Vec<f32>> {
        None
    }

    /// The legal move that a person means, in its standard spelling; or why there is none, if the game can say.
    fn interpret(&self, _typed: &str) -> Result<String, Option<String>> {
        Err(None)
    }

    /// A legal move as people write it.
    fn familiar(&self, word: &str) -> Result<String, NotationError> {
        Ok(word.into())
    }

    /// See [`crate::model::Presented::closing_move`].
    fn closing_move(&self) -> Option<String> {
        None
    }

    // Refereeing. [`crate::records::Refereed`] explains these methods.

    /// Changes to the style in which other programs must be told of this position.
    fn use_needed_style(&mut self) {}

    /// The position that play began from. None stands for the start position that every engine knows.
    fn start(&self) -> Option<String> {
        None
    }

    /// The number of the first move, in the position that play began from.
    fn first_move_number(&self) -> usize {
        1
    }

    fn final_score(&self, _dead: DeadStones) -> Option<FinalScore> {
        None
    }

    fn framed(&self) -> Option<Framed> {
        None
    }

    fn estimated_result(&self) -> Option<Forecast> {
        None
    }

    fn can_win(&self, _player: Player) -> bool {
        true
    }

    /// Describes the position that play began from.
    fn gtp_setup(&self) -> Option<GtpSetup> {
        None
    }

    /// Describes the position that play began from.
    fn hub_position(&self) -> Option<String> {
        None
    }

    fn write(&self, _record: &GameRecord) -> Result<String, NotationError> {
        Ok(String::new())
    }
}
