//! The engine's state: the game, the options, and at most one search.
//!
//! Its owner is the engine thread, which never searches and so can always answer. The workers send
//! it [`Event`]s, which it passes through [`Engine::receive`].

use std::io;
use std::sync::Arc;

use parking_lot::Mutex;
use thiserror::Error;

use super::any_game::AnyGame;
use super::clock;
use super::event::{Answer, Event};
use super::job::{self, Job, Resources};
use super::limits::Limits;
use super::options::{self, Options};
use super::registry::GameId;
use super::settings::{self, Setting};
use crate::model::notation::quote;
use crate::model::{NotationError, Player, Style};
use crate::network::Weights;
use crate::runtime::{Control, ThreadPool, Worker};
use crate::table::Store;

#[derive(Debug, Error)]
pub enum EngineError {
    #[error(transparent)]
    Notation(#[from] NotationError),
    #[error("there is no position, because the last one was refused")]
    NoPosition,
    #[error("{0}")]
    Option(String),
}

/// Carries an event from a worker to the engine thread.
pub type Notify = Arc<dyn Fn(Event) + Send + Sync>;

/// A search from its `go` to its answer.
struct Search {
    control: Arc<Control>,
    /// Only `stop` releases the answer.
    is_infinite: bool,
    is_stopped: bool,
    /// The last event, if it came before it may be given.
    held: Option<Event>,
}

impl Search {
    fn is_holding(&self) -> bool {
        !self.is_stopped && (self.is_infinite || self.control.is_pondering())
    }
}

pub struct Engine {
    id: GameId,
    options: Options,
    /// The styles whose options are on, in any game.
    switches: Vec<Style>,
    variant: Option<Style>,
    game: Box<dyn AnyGame>,
    /// False after a refused position: an answer about the one before would be a silent misread.
    has_position: bool,
    /// No position was given since the game was chosen, so a new `Seed` deals again.
    is_at_start: bool,
    resources: Arc<Mutex<Resources>>,
    /// The memory has changed, a game is about to begin, or a puzzle may have files to read.
    is_warm_up_due: bool,
    lead: Worker,
    notify: Notify,
    search: Option<Search>,
}

impl Engine {
    pub fn new(game: GameId, notify: Notify) -> io::Result<Self> {
        let options = Options::default();
        let resources = Resources { store: Store::new(options::DEFAULT_HASH), pool: ThreadPool::default() };
        Ok(Self {
            id: game,
            game: (game.create)(&options),
            switches: Vec::new(),
            variant: None,
            options,
            has_position: true,
            is_at_start: true,
            resources: Arc::new(Mutex::new(resources)),
            is_warm_up_due: game.is_puzzle(),
            lead: Worker::spawn()?,
            notify,
            search: None,
        })
    }

    pub fn game_id(&self) -> GameId {
        self.id
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn style(&self) -> Style {
        self.options.style
    }

    /// For a tool whose positions each come with a style. It lasts until an option selects another.
    pub fn use_style(&mut self, style: Style) {
        self.options.style = style;
    }

    pub fn game(&self) -> Result<&dyn AnyGame, EngineError> {
        self.has_position.then_some(&*self.game).ok_or(EngineError::NoPosition)
    }

    /// A refused option keeps its old value. Like all that changes state, it is for an idle engine.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), EngineError> {
        let (name, setting) = settings::parse(self.id, name, value).map_err(EngineError::Option)?;
        self.apply(setting).map_err(|cause| EngineError::Option(format!("{name} cannot be {}: {cause}", quote(value))))
    }

    pub fn apply(&mut self, setting: Setting) -> Result<(), Box<dyn std::error::Error>> {
        match setting {
            Setting::Game(game) => self.switch_to(game, None),
            // Some clients send every option's default, which must not undo `Game`.
            Setting::Variant(None) if self.variant.is_none() => {}
            Setting::Variant(None) => self.switch_to(self.id.default_game(), None),
            Setting::Variant(Some((game, style))) => self.switch_to(game, Some(style)),
            Setting::Switch(style, is_on) => {
                self.switches.retain(|&other| other != style);
                self.switches.extend(is_on.then_some(style));
                self.select_style();
                self.game.reload(&self.options);
                self.forget();
            }
            Setting::Seed(seed) => {
                self.options.seed = seed;
                if self.is_at_start {
                    self.restart();
                }
            }
            Setting::EvalFile(None) => self.use_weights(None),
            Setting::EvalFile(Some(path)) => {
                let shape = self.game.network_shape().ok_or(format!("{} uses no network", self.id))?;
                self.use_weights(Some(Weights::load(&path, shape)?));
            }
            Setting::OfGame(option, value) => {
                self.options.equipment.load(option, &value)?;
                self.game.reload(&self.options);
                self.forget();
            }
            Setting::Threads(threads) => self.resources.lock().pool.resize(threads)?,
            Setting::Hash(mebibytes) => {
                self.resources.lock().store.resize(mebibytes)?;
                self.is_warm_up_due = true;
            }
            Setting::ClearHash => self.forget(),
            Setting::Plain(change) => {
                let before = (self.options.algorithm, self.options.aids);
                change(&mut self.options);
                self.is_warm_up_due |= (self.options.algorithm, self.options.aids) != before;
            }
        }
        Ok(())
    }

    fn switch_to(&mut self, game: GameId, variant: Option<Style>) {
        // Each game's solver lays the memory out in its own way.
        if game.name != self.id.name {
            self.resources.lock().store.release();
        }
        (self.id, self.variant) = (game, variant);
        self.select_style();
        self.restart();
    }

    fn select_style(&mut self) {
        let switched_on = self.id.styles.iter().copied().find(|style| self.switches.contains(style));
        self.options.style = self.variant.or(switched_on).unwrap_or(Style::PLAIN);
    }

    fn restart(&mut self) {
        self.game = (self.id.create)(&self.options);
        (self.has_position, self.is_at_start) = (true, true);
        self.forget();
    }

    fn use_weights(&mut self, weights: Option<Weights>) {
        self.options.weights = weights;
        self.game.reload(&self.options);
        // The table holds the old network's scores.
        self.forget();
    }

    /// Drops all that earlier searches have learned.
    pub fn forget(&mut self) {
        self.resources.lock().store.clear();
        self.is_warm_up_due = true;
    }

    /// Gets the memory ready, while the client waits and no clock runs. During a search it does nothing.
    pub fn warm_up(&mut self) {
        if self.is_idle() && std::mem::take(&mut self.is_warm_up_due) {
            self.game.warm_up(&mut self.resources.lock().store, &self.options);
        }
    }

    /// Forgets, and makes ready for a game on the clock.
    pub fn new_game(&mut self) {
        self.forget();
        self.warm_up();
    }

    /// Sets up `start`, or the start position, and plays `moves`. After an error there is none.
    pub fn set_position(&mut self, start: Option<&str>, moves: &str) -> Result<(), EngineError> {
        self.refuse_position();
        self.game.set_position(start, &self.options)?;
        moves.split_whitespace().try_for_each(|word| self.game.play(word, self.options.style))?;
        self.has_position = true;
        Ok(())
    }

    pub fn refuse_position(&mut self) {
        (self.has_position, self.is_at_start) = (false, false);
    }

    /// Plays one move. An illegal one changes nothing.
    pub fn play(&mut self, word: &str) -> Result<(), EngineError> {
        self.game()?;
        self.is_at_start = false;
        Ok(self.game.play(word, self.options.style)?)
    }

    /// See [`AnyGame::impose`].
    pub fn impose(&mut self, word: &str) -> bool {
        self.is_at_start = false;
        self.has_position && self.game.impose(word)
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> bool {
        self.has_position && self.game.undo()
    }

    /// Lets `mover` play next, out of turn if the game's dialects allow that.
    pub fn give_turn(&mut self, mover: Player) {
        self.game.give_turn(mover);
    }

    /// Takes back any [`Engine::give_turn`] since the last move.
    pub fn restore_turn(&mut self) {
        self.game.restore_turn();
    }

    /// Starts a search, which ends in exactly one [`Event::Answer`], whatever goes wrong.
    pub fn go(&mut self, limits: Limits) {
        let (job, budget) = match self.game() {
            Ok(game) => {
                let budget = clock::budget(&limits, game.mover(), game.expected_moves(), self.options.move_overhead);
                (game.search(&limits, budget.target, &self.options), budget)
            }
            Err(error) => (job::refusal(error.to_string(), Event::Answer(Answer::default())), clock::Budget::default()),
        };
        let control = Control::pondering(limits.nodes, budget.most);
        if !limits.ponder {
            control.start_clock();
        }
        self.start(job, control, limits.is_infinite());
    }

    /// Starts counting, which ends in an [`Event::PerftTotal`].
    pub fn perft(&mut self, depth: usize) -> Result<(), EngineError> {
        let job = self.game()?.perft(depth, self.options.style);
        self.start(job, Control::new(None, None), false);
        Ok(())
    }

    fn start(&mut self, job: Job, control: Control, is_infinite: bool) {
        let control = Arc::new(control);
        self.search = Some(Search { control: Arc::clone(&control), is_infinite, is_stopped: false, held: None });
        let (resources, notify) = (Arc::clone(&self.resources), Arc::clone(&self.notify));
        self.lead.start(Box::new(move || {
            let last = job(&mut resources.lock(), &control, &*notify);
            notify(last);
        }));
    }

    pub fn is_idle(&self) -> bool {
        self.search.is_none()
    }

    /// Whether the search would never answer without a `stop` or a `ponderhit`.
    pub fn is_waiting_for_input(&self) -> bool {
        self.search.as_ref().is_some_and(Search::is_holding)
    }

    /// Takes an event from a worker, and gives it back unless it must be held.
    pub fn receive(&mut self, event: Event) -> Option<Event> {
        if !event.is_last() {
            return Some(event);
        }
        self.search.as_mut()?.held = Some(event);
        self.release()
    }

    /// Ends the search. Its answer is returned if it was being held, and otherwise follows soon.
    pub fn stop(&mut self) -> Option<Event> {
        let search = self.search.as_mut()?;
        search.is_stopped = true;
        search.control.stop();
        self.release()
    }

    /// The opponent has played the expected move: from now on the limits apply.
    pub fn ponder_hit(&mut self) -> Option<Event> {
        self.search.as_ref()?.control.start_clock();
        self.release()
    }

    fn release(&mut self) -> Option<Event> {
        self.search.take_if(|search| search.held.is_some() && !search.is_holding())?.held
    }
}

impl Drop for Engine {
    /// The workers are joined next, and must not be in an endless search.
    fn drop(&mut self) {
        self.stop();
    }
}
