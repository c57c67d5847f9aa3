//! A game in progress with its types erased, so that the rest of the engine deals only in text.

use std::any::Any;
use std::time::Duration;

use super::job::Job;
use super::limits::Limits;
use super::options::Options;
use crate::model::{Depth, FinalScore, NotationError, Outcome, Player, Score, Style};
use crate::network::Shape;
use crate::table::Store;

pub trait AnyGame: Any {
    /// Starts again from `text`, or from the start position.
    fn set_position(&mut self, text: Option<&str>, options: &Options) -> Result<(), NotationError>;

    /// Plays the move, or the glued moves, in `word`. On an error nothing changes.
    fn play(&mut self, word: &str, style: Style) -> Result<(), NotationError>;

    /// Plays a move that some rule set of the game allows, if there are several. Otherwise nothing changes.
    fn impose(&mut self, _word: &str) -> bool {
        false
    }

    /// For a dialect that knows its game.
    fn position(&self) -> Option<&dyn Any> {
        None
    }

    /// Takes back what the last `play` did, if there was one.
    fn undo(&mut self) -> bool;

    /// The next `play` counts this as part of its move.
    fn give_turn(&mut self, _mover: Player) {}

    /// Takes back any `give_turn` since the last move.
    fn restore_turn(&mut self) {}

    fn mover(&self) -> Player;

    /// How the game has ended for the first player, draws by repetition included.
    fn result(&self) -> Option<Outcome>;

    /// The result if the game ends here, with any dead stones taken off.
    fn final_score(&self) -> Option<FinalScore> {
        None
    }

    /// See [`crate::model::Refereed::estimated_result`].
    fn estimated_result(&self) -> Option<f32> {
        None
    }

    /// Whether the game has an exact solver of its own for this position.
    fn has_solver(&self) -> bool {
        false
    }

    /// Whether an opening book lets the solver find the result of any position in reasonable time.
    fn has_book(&self) -> bool {
        false
    }

    fn legal_moves(&self, style: Style) -> Vec<String>;

    fn text(&self, style: Style) -> String;

    fn diagram(&self) -> String;

    /// The static score, for the mover.
    fn evaluate(&self) -> Score;

    /// What `EvalFile` must hold, if the game uses a network.
    fn network_shape(&self) -> Option<Shape>;

    /// Takes up a new network, or what an option of the game has loaded.
    fn reload(&mut self, options: &Options);

    /// Fails if the rules lack something that no position holds, such as a word list.
    fn check_equipment(&self) -> Result<(), String> {
        Ok(())
    }

    fn expected_moves(&self) -> u32;

    fn bench_depth(&self) -> Depth;

    /// Gets the memory for a game ready, so that its first move does not pay for that.
    fn warm_up(&self, store: &mut Store, options: &Options);

    /// A search of the position as it stands. `target` is the time that the clock affords it.
    fn search(&self, limits: &Limits, target: Option<Duration>, options: &Options) -> Job;

    fn perft(&self, depth: usize, style: Style) -> Job;
}
