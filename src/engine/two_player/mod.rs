//! A two-player game in progress.

mod search;

use std::any::Any;
use std::time::Duration;

use super::any_game::AnyGame;
use super::event::Event;
use super::job::{self, Job};
use super::limits::Limits;
use super::options::Options;
use super::playable::Playable;
use crate::model::{
    DeadStones, Depth, Evaluator, FinalScore, NotationError, Outcome, Path, Player, Repetition, Score, Style,
    for_player,
};
use crate::network::{Shape, Source};
use crate::runtime::Stopped;
use crate::search::perft::perft;
use crate::search::{Ban, Goal};
use crate::table::Store;
use search::Request;

/// Moves that can be taken back. It bounds the memory of an endless game.
const UNDO_LIMIT: usize = 2048;
/// A count this small is finished even after a `stop`.
const PERFT_GRACE: u64 = 1000;

pub struct TwoPlayer<G: Playable> {
    position: G,
    path: Path,
    /// The position before each recent `play`, and the plies that it made.
    earlier: std::collections::VecDeque<(G, usize)>,
    /// The position as the last move left it, if the turn has been given away since.
    before_turn: Option<G>,
    evaluator: G::Evaluator,
}

fn evaluator<G: Playable>(options: &Options) -> G::Evaluator {
    G::Evaluator::create(options.weights.clone().filter(|weights| Some(weights.shape()) == G::Evaluator::SHAPE))
}

fn equip<G: Playable>(position: &mut G, options: &Options) {
    position.equip(&options.equipment);
    position.adopt_rules(options.style);
}

impl<G: Playable> TwoPlayer<G> {
    pub fn new(options: &Options) -> Self {
        let mut position = G::styled_start(options.seed, options.style);
        equip(&mut position, options);
        Self {
            position,
            path: Path::default(),
            earlier: Default::default(),
            before_turn: None,
            evaluator: evaluator::<G>(options),
        }
    }

    fn legal_move(&self, word: &str, style: Style) -> Result<G::Move, NotationError> {
        let with_hint = |error| match self.position.misspelt_move(word) {
            _ if self.position.outcome().is_some() => NotationError::GameOver(word.into()),
            Some(mv) => NotationError::Misspelt { found: word.into(), spelling: self.position.move_text(mv, style) },
            None => error,
        };
        let mv = self.position.parse_move(word, style).map_err(with_hint)?;
        let is_forbidden =
            G::REPETITION == Repetition::Forbidden && self.path.forbids(&self.position, &self.position.after(mv));
        if is_forbidden { Err(NotationError::IllegalMove(word.into())) } else { Ok(mv) }
    }

    /// A move that its player could not make now is left out.
    fn ban(&self, ban: &Ban<String>, style: Style) -> Ban<G::Move> {
        let position = self.position.with_mover(ban.player).unwrap_or_else(|| self.position.clone());
        let moves = ban.moves.iter().flat_map(|word| position.parse_move(word, style)).collect();
        Ban { moves, player: ban.player, is_inverted: ban.is_inverted, plies: ban.plies }
    }

    fn remember(&mut self, before: G, plies: usize) {
        self.earlier.push_back((before, plies));
        if self.earlier.len() > UNDO_LIMIT {
            self.earlier.pop_front();
        }
    }

    fn request(&self, limits: &Limits, target: Option<Duration>, options: &Options) -> Request<G> {
        let named: Vec<_> = limits.moves.iter().map(|word| self.legal_move(word, options.style)).collect();
        let mut moves = self.path.moves(&self.position).to_vec();
        if named.iter().any(Result::is_ok) {
            moves.retain(|&mv| named.contains(&Ok(mv)));
        }
        let bans: Vec<_> = limits.bans.iter().map(|ban| self.ban(ban, options.style)).collect();
        let is_wanted = |&mv: &G::Move| !bans.iter().any(|ban| ban.covers(0, self.position.mover(), mv));
        if moves.iter().any(is_wanted) {
            moves.retain(is_wanted);
        }
        let Limits { depth, mate, solve, solver, removes_dead, .. } = *limits;
        let uses_book = options.uses_book && limits.moves.is_empty();
        Request {
            root: self.position.clone(),
            path: self.path.clone(),
            moves,
            bans,
            evaluator: self.evaluator.clone(),
            goal: Goal { depth, mate, solve, solver, time: target, lines: options.lines, uses_book, ..Goal::default() },
            options: options.clone(),
            removes_dead,
            fault: named.into_iter().find_map(Result::err).map(|error| format!("searchmoves: {error}")),
        }
    }

    /// Plays one written move, and before it a forced one that was left out. Counts them in `plies`.
    fn play_one(&mut self, word: &str, style: Style, plies: &mut usize) -> Result<(), NotationError> {
        let is_left_out = |&implied: &G::Move| self.legal_move(word, style) != Ok(implied);
        if let Some(implied) = self.position.implied_move().filter(is_left_out) {
            self.path.advance(&mut self.position, implied);
            *plies += 1;
        }
        let mv = self.legal_move(word, style)?;
        self.path.advance(&mut self.position, mv);
        *plies += 1;
        Ok(())
    }
}

impl<G: Playable> AnyGame for TwoPlayer<G> {
    fn set_position(&mut self, text: Option<&str>, options: &Options) -> Result<(), NotationError> {
        self.position = text
            .map_or_else(|| Ok(G::styled_start(options.seed, options.style)), |text| G::parse(text, options.style))?;
        equip(&mut self.position, options);
        self.path = Path::default();
        self.earlier.clear();
        self.before_turn = None;
        Ok(())
    }

    fn play(&mut self, word: &str, style: Style) -> Result<(), NotationError> {
        let (before, mut plies) = (self.before_turn.take().unwrap_or_else(|| self.position.clone()), 0);
        let played = G::split_moves(word).into_iter().try_for_each(|word| self.play_one(word, style, &mut plies));
        self.remember(before, plies);
        if played.is_err() {
            self.undo();
        }
        played
    }

    fn impose(&mut self, word: &str) -> bool {
        let Some(after) = self.position.tolerated(word) else { return false };
        self.path.push(&self.position);
        let before = std::mem::replace(&mut self.position, after);
        let before = self.before_turn.take().unwrap_or(before);
        self.remember(before, 1);
        true
    }

    fn position(&self) -> Option<&dyn Any> {
        Some(&self.position)
    }

    fn undo(&mut self) -> bool {
        let Some((position, plies)) = self.earlier.pop_back() else { return false };
        (self.position, self.before_turn) = (position, None);
        (0..plies).for_each(|_| self.path.pop());
        true
    }

    fn give_turn(&mut self, mover: Player) {
        if let Some(position) = self.position.with_mover(mover) {
            self.before_turn.get_or_insert(std::mem::replace(&mut self.position, position));
        }
    }

    fn restore_turn(&mut self) {
        if let Some(position) = self.before_turn.take() {
            self.position = position;
        }
    }

    fn mover(&self) -> Player {
        self.position.mover()
    }

    fn result(&self) -> Option<Outcome> {
        self.path.outcome(&self.position).map(|outcome| for_player(self.mover(), outcome))
    }

    fn final_score(&self) -> Option<FinalScore> {
        self.position.final_score(DeadStones::Judged)
    }

    fn estimated_result(&self) -> Option<f32> {
        self.position.estimated_result()
    }

    fn has_solver(&self) -> bool {
        self.position.endgame().is_some()
    }

    fn has_book(&self) -> bool {
        self.position.has_book()
    }

    fn legal_moves(&self, style: Style) -> Vec<String> {
        self.path.moves(&self.position).into_iter().map(|mv| self.position.move_text(mv, style)).collect()
    }

    fn text(&self, style: Style) -> String {
        self.position.text(style)
    }

    fn diagram(&self) -> String {
        self.position.diagram()
    }

    fn evaluate(&self) -> Score {
        self.evaluator.clone().evaluate(&self.position).reported(G::LARGEST_MARGIN)
    }

    fn network_shape(&self) -> Option<Shape> {
        G::Evaluator::SHAPE
    }

    fn reload(&mut self, options: &Options) {
        self.evaluator = evaluator::<G>(options);
        let earlier = self.earlier.iter_mut().map(|(position, _)| position);
        earlier.chain(&mut self.before_turn).chain([&mut self.position]).for_each(|position| equip(position, options));
    }

    fn expected_moves(&self) -> u32 {
        self.position.expected_moves()
    }

    fn bench_depth(&self) -> Depth {
        G::BENCH_DEPTH
    }

    fn warm_up(&self, store: &mut Store, options: &Options) {
        // A lack of memory is reported by the search that needs it.
        let _ = options.algorithm.warm_up(&self.position, options.aids, store);
    }

    fn search(&self, limits: &Limits, target: Option<Duration>, options: &Options) -> Job {
        let request = self.request(limits, target, options);
        Box::new(move |resources, control, emit| Event::Answer(request.answer(resources, control, emit)))
    }

    fn perft(&self, depth: usize, style: Style) -> Job {
        let (root, mut path) = (self.position.clone(), self.path.clone());
        Box::new(move |_, control, emit| {
            let count = || -> Result<u64, Stopped> {
                let Some(depth) = depth.checked_sub(1) else { return Ok(1) };
                let phase = control.phase();
                let mut meter = phase.meter();
                meter.set_grace(PERFT_GRACE);
                let moves = path.moves(&root);
                path.push(&root);
                moves.into_iter().try_fold(0, |total, mv| {
                    let count = perft(&root.after(mv), &mut path, depth, &mut meter)?;
                    emit(Event::PerftMove { mv: root.move_text(mv, style), count });
                    Ok(total + count)
                })
            };
            Event::PerftTotal(job::guarded(emit, count).and_then(Result::ok))
        })
    }
}
