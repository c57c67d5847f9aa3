//! The engine: a session, with the options and the current position that its user has set.

use std::borrow::Cow;
use std::sync::Arc;

use parking_lot::Mutex;
use thiserror::Error;

use super::book_file;
use super::clock;
use super::event::{Answer, Event, Info};
use super::limits::Limits;
use super::options::{self, Options};
use super::position::Position;
use super::registry::GameId;
use super::session::Session;
use super::settings::{self, Setting};
use crate::model::notation::quote;
use crate::model::{NotationError, Score, Style};
use crate::network::Weights;
use crate::runtime::Control;
use crate::search::Algorithm;

#[derive(Debug, Error)]
pub enum EngineError {
    #[error(transparent)]
    Notation(#[from] NotationError),
    #[error("there is no position, because the last one was refused")]
    NoPosition,
    #[error("{0}")]
    Option(String),
}

/// Its searches run on the caller's thread, which needs the stack of [`crate::runtime::search_thread`].
pub struct Engine {
    id: GameId,
    options: Options,
    /// The styles whose options are switched on. They stay on while another game is played.
    switches: Vec<Style>,
    variant: Option<Style>,
    /// There is none after a refused position, since an answer about the one before would be a silent misreading.
    position: Option<Position>,
    /// No position was given since the game was chosen, so a new `Seed` deals again.
    is_at_start: bool,
    /// It is shared so that a search in the background can borrow it.
    pub session: Arc<Mutex<Session>>,
    /// The memory has changed, a game is about to begin, or a puzzle may have files to read.
    is_warm_up_due: bool,
}

impl Engine {
    pub fn new(game: GameId) -> Self {
        let options = Options::default();
        Self {
            id: game,
            position: Position::new(game, None, &options).ok(),
            options,
            switches: Vec::new(),
            variant: None,
            is_at_start: true,
            session: Arc::new(Mutex::new(Session::new(options::DEFAULT_HASH))),
            is_warm_up_due: game.is_puzzle,
        }
    }

    pub fn game_id(&self) -> GameId {
        self.id
    }

    pub fn has_book_file(&self) -> bool {
        self.session.lock().book.is_some()
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn style(&self) -> Style {
        self.options.style
    }

    /// Sets the style directly, for a tool whose positions each come with their own. An option can select another.
    pub fn use_style(&mut self, style: Style) {
        self.options.style = style;
        self.position.iter_mut().for_each(|position| position.configure(&self.options));
    }

    pub fn position(&self) -> Result<&Position, EngineError> {
        self.position.as_ref().ok_or(EngineError::NoPosition)
    }

    /// The position as the game that is to search it holds it. A specialist cannot read the keys of the user's book.
    pub fn position_to_search(&self) -> Result<Cow<'_, Position>, EngineError> {
        let position = self.position()?;
        let specialist =
            self.id.specialist.filter(|_| self.options.algorithm == Algorithm::Auto && !self.has_book_file());
        let converted = specialist
            .and_then(|name| Position::new(self.id.find(name).ok()?, Some(&position.text()), &self.options).ok());
        Ok(converted.map_or(Cow::Borrowed(position), Cow::Owned))
    }

    pub fn position_mut(&mut self) -> Result<&mut Position, EngineError> {
        self.is_at_start = false;
        self.position.as_mut().ok_or(EngineError::NoPosition)
    }

    /// A refused option keeps its old value.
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
                let shape = self.id.network_shape.ok_or_else(|| match self.id.options {
                    [option] if option.name == "PolicyFile" => {
                        format!("{} takes its network from {}", self.id, option.name)
                    }
                    _ => format!("{} uses no network", self.id),
                })?;
                self.use_weights(Some(Weights::load(&path, shape)?));
            }
            Setting::BookFile(path) => {
                let book = path.map(|path| book_file::load(self.id, &path, self.style())).transpose()?;
                self.session.lock().book = book;
            }
            Setting::OfGame(option, value) => {
                self.options.resources.load(option, &value)?;
                self.use_style(self.style());
                self.forget();
            }
            Setting::Threads(threads) => self.session.lock().pool.resize(threads)?,
            Setting::Hash(mebibytes) => {
                self.session.lock().store.resize(mebibytes)?;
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
            self.session.lock().store.release();
            self.options.tuned = None;
        }
        (self.id, self.variant) = (game, variant);
        self.select_style();
        self.restart();
    }

    fn select_style(&mut self) {
        let switched_on = self.id.styles.iter().copied().find(|style| self.switches.contains(style));
        self.use_style(self.variant.or(switched_on).unwrap_or(Style::PLAIN));
    }

    fn restart(&mut self) {
        (self.position, self.is_at_start) = (Position::new(self.id, None, &self.options).ok(), true);
        self.forget();
    }

    fn use_weights(&mut self, weights: Option<Weights>) {
        self.session.lock().use_weights(weights);
        // The table holds the old network's scores.
        self.forget();
    }

    /// Drops all that earlier searches have learned.
    pub fn forget(&mut self) {
        self.session.lock().store.clear();
        self.is_warm_up_due = true;
    }

    /// Gets the memory ready, while the client waits and no clock runs.
    pub fn warm_up(&mut self) {
        if self.position.is_some()
            && std::mem::take(&mut self.is_warm_up_due)
            && let Ok(position) = self.position_to_search()
        {
            position.warm_up(&mut self.session.lock(), &self.options);
        }
    }

    /// Clears the hash table, and gets the memory ready for a game on the clock.
    pub fn new_game(&mut self) {
        self.forget();
        self.warm_up();
    }

    /// Sets up `start`, or the start position, and plays `moves`. After an error there is no position.
    pub fn set_position(&mut self, start: Option<&str>, moves: &str) -> Result<(), EngineError> {
        self.refuse_position();
        let mut position = Position::new(self.id, start, &self.options)?;
        position.play_list(moves)?;
        self.position = Some(position);
        Ok(())
    }

    /// Takes up a copy of a position of the current game, and its style.
    pub fn copy_position(&mut self, position: &Position) {
        (self.position, self.is_at_start) = (Some(position.clone()), false);
        self.use_style(position.style());
    }

    pub fn refuse_position(&mut self) {
        (self.position, self.is_at_start) = (None, false);
    }

    /// Plays a move, or a list of them. An illegal one changes nothing.
    pub fn play(&mut self, moves: &str) -> Result<(), EngineError> {
        Ok(self.position_mut()?.play_list(moves)?)
    }

    /// The static evaluation, for the mover.
    pub fn evaluate(&self) -> Result<Score, EngineError> {
        Ok(self.position()?.evaluate(&mut self.session.lock()))
    }

    /// The stop token for a search within `limits`. Its clock is running, unless the search is to ponder.
    pub fn control(&self, limits: &Limits) -> Control {
        let (overhead, time) = (self.options.move_overhead, self.options.parameters(self.id.parameters).time);
        let budget =
            |position: &Position| clock::budget(limits, position.mover(), position.expected_moves(), overhead, time);
        let control =
            Control::pondering(limits.nodes, self.position.as_ref().and_then(|position| budget(position).hard));
        if !limits.ponder {
            control.start_clock();
        }
        control
    }

    pub fn search(&mut self, limits: &Limits) -> Answer {
        self.search_with(limits, &self.control(limits), &|_| ())
    }

    /// Searches under a stop token from [`Engine::control`], and shows `progress` the lines of each iteration.
    pub fn search_with(&mut self, limits: &Limits, control: &Control, progress: &(dyn Fn(Info) + Sync)) -> Answer {
        let errors = Mutex::new(Vec::new());
        let emit = |event| match event {
            Event::Info(info) => progress(info),
            Event::Error(cause) => errors.lock().push(cause),
            _ => {}
        };
        let search =
            |position: Cow<Position>| position.search(&mut self.session.lock(), limits, &self.options, control, &emit);
        let answer = self.position_to_search().map(search).map_err(|error| emit(Event::Error(error.to_string())));
        Answer { errors: errors.into_inner(), ..answer.unwrap_or_default() }
    }
}
