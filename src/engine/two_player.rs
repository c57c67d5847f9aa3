//! A two-player game behind [`AnyGame`]: text goes in, the typed game answers, and text comes out.

use std::any::Any;

use super::any_game::{AnyGame, NodeFacts, Trace, TraceLimits};
use super::event::{Answer, Emit, Event, Info, Variation};
use super::game_state::GameState;
use super::limits::Limits;
use super::options::{DEFAULT_HASH, Options};
use super::playable::Playable;
use super::session::{MoveFilter, Session};
use crate::model::presentation::{Scene, Sketch};
use crate::model::{
    Depth, Evaluator, Move, NotationError, Outcome, Player, Repetition, Score, Style, WdlModel, for_player,
};
use crate::network::FromWeights;
use crate::records::{BoardSetup, DeadStones, FinalScore, Forecast, Framed, GameRecord, GtpSetup};
use crate::runtime::{Control, Meter, Stopped};
use crate::search::classic::{self, Aids};
use crate::search::perft::perft;
use crate::search::{Algorithm, Ban, Goal, Line, Progress, Task, mcts, proof_number};
use crate::table::OutOfMemory;

#[derive(Clone)]
pub struct TwoPlayer<G: Playable> {
    state: GameState<G>,
    /// Positions can be large, so a move is taken back by playing the earlier `moves` again from `start`.
    start: G,
    moves: Vec<G::Move>,
    style: Style,
    /// The position as the last move left it, if the turn has been given away since.
    before_turn: Option<G>,
}

/// The game at the position `text`, or else at its start on `board`.
pub fn create<G: Playable>(
    text: Option<&str>,
    board: BoardSetup,
    options: &Options,
) -> Result<Box<dyn AnyGame>, NotationError> {
    let mut start = match text {
        Some(text) => G::parse(text, options.style)?,
        None if board == BoardSetup::default() => G::styled_start(options.seed, options.style),
        None => G::set_up_board(board, options.style)?,
    };
    start.configure(options.style, &options.resources);
    let state = GameState::new(start.clone());
    Ok(Box::new(TwoPlayer { state, start, moves: Vec::new(), style: options.style, before_turn: None }))
}

impl<G: Playable> TwoPlayer<G> {
    fn position(&self) -> &G {
        &self.state.position
    }

    fn spell(&self, mv: G::Move) -> String {
        self.position().move_text(mv, self.style)
    }

    fn position_after(&self, plies: usize) -> G {
        let mut position = self.start.clone();
        self.moves[..plies].iter().for_each(|&mv| position.play(mv));
        position
    }

    /// Goes to a position that no legal move leads to.
    fn jump_to(&mut self, position: G) {
        (self.start, self.state.position) = (position.clone(), position);
        self.moves.clear();
    }

    fn filter(&self, limits: &Limits, emit: Emit) -> MoveFilter<G::Move> {
        let named: Vec<_> = limits.moves.iter().map(|word| self.state.parse_move(word, self.style)).collect();
        if let Some(Err(error)) = named.iter().find(|mv| mv.is_err()) {
            emit(Event::Error(format!("searchmoves: {error}")));
        }
        // A banned move that its player could not make now is left out.
        let ban = |ban: &Ban<String>| {
            let position = self.position().with_mover(ban.player).unwrap_or_else(|| self.position().clone());
            let moves = ban.moves.iter().flat_map(|word| position.parse_move(word, self.style)).collect();
            Ban { moves, player: ban.player, is_inverted: ban.is_inverted, plies: ban.plies }
        };
        MoveFilter { only: named.into_iter().flatten().collect(), bans: limits.bans.iter().map(ban).collect() }
    }

    /// `wdl` is None unless the user has asked for the chances.
    fn variation(&self, line: &Line<G::Move>, wdl: Option<Option<WdlModel>>) -> Variation {
        let (raw_score, line, mut position) = (line.score, self.state.tidy(line), self.position().clone());
        let chances = wdl.and_then(|model| self.chances(raw_score, line.is_proven, model));
        let spell = |&mv: &G::Move| {
            let text = position.move_text(mv, self.style);
            position.play(mv);
            text
        };
        let moves = line.moves.iter().map(spell).collect();
        let Line { depth, seldepth, score, bound, is_proven, playouts, lead, .. } = line;
        Variation { depth, seldepth, score, bound, is_proven, chances, playouts, lead, is_solution: false, moves }
    }

    fn chances(&self, score: Score, is_proven: bool, model: Option<WdlModel>) -> Option<[u32; 3]> {
        if is_proven || !score.is_estimate() {
            // A tablebase scores a win that comes too late for the move counter just above a draw.
            let outcome = if score.is_estimate() && !G::ENDS_IN_MARGIN { Outcome::Draw } else { score.outcome::<G>() };
            return Some(outcome.choose([[0, 0, 1000], [0, 1000, 0], [1000, 0, 0]]));
        }
        let (model, mover) = (model?, self.mover());
        let [win, loss] = [(mover, score), (!mover, -score)].map(|(player, score)| {
            if self.can_win(player) { (1000.0 * model.win_chance(score.0 as f32)) as u32 } else { 0 }
        });
        Some([win, 1000u32.saturating_sub(win + loss), loss])
    }
}

impl<G: Playable> AnyGame for TwoPlayer<G> {
    fn duplicate(&self) -> Box<dyn AnyGame> {
        Box::new(self.clone())
    }

    fn configure(&mut self, options: &Options) {
        self.style = options.style;
        for position in [&mut self.start, &mut self.state.position].into_iter().chain(&mut self.before_turn) {
            position.configure(options.style, &options.resources);
        }
    }

    fn as_any(&self) -> &dyn Any {
        self.position()
    }

    fn mover(&self) -> Player {
        self.position().mover()
    }

    fn legal_moves(&self) -> Vec<String> {
        self.state.path.moves(self.position()).iter().map(|&mv| self.spell(mv)).collect()
    }

    fn plausible_moves(&self) -> Vec<String> {
        self.state.path.plausible_moves(self.position()).iter().map(|&mv| self.spell(mv)).collect()
    }

    fn make(&mut self, word: &str) -> Result<String, NotationError> {
        let mv = self.state.parse_move(word, self.style)?;
        let text = self.spell(mv);
        self.state.play(mv);
        self.moves.push(mv);
        self.before_turn = None;
        Ok(text)
    }

    fn unmake(&mut self, plies: usize) {
        let kept = self.moves.len().saturating_sub(plies);
        self.moves.drain(kept..).for_each(|_| self.state.path.pop());
        self.state.position = self.position_after(kept);
    }

    fn implied_move(&self) -> Option<String> {
        self.position().implied_move().map(|mv| self.spell(mv))
    }

    fn result(&self) -> Option<Outcome> {
        self.state.path.outcome(self.position()).map(|outcome| for_player(self.mover(), outcome))
    }

    fn impose(&mut self, word: &str) -> bool {
        let Some(after) = self.position().tolerated(word) else { return false };
        self.state.path.push(&self.state.position);
        self.jump_to(after);
        self.before_turn = None;
        true
    }

    fn give_turn(&mut self, mover: Player) {
        if let Some(position) = self.position().with_mover(mover) {
            self.before_turn.get_or_insert_with(|| self.state.position.clone());
            self.jump_to(position);
        }
    }

    fn restore_turn(&mut self) {
        if let Some(position) = self.before_turn.take() {
            self.jump_to(position);
        }
    }

    fn mirror_moves(&self, word: &str) -> Vec<String> {
        let key = |mv| {
            let child = self.position().after(mv);
            (0..G::BOOK_IMAGES).map(|image| child.book_key(image)).min()
        };
        let wanted = self.state.parse_move(word, self.style).ok().and_then(key);
        let moves = self.state.path.moves(self.position());
        moves.into_iter().filter(|&mv| key(mv) == wanted).map(|mv| self.spell(mv)).collect()
    }

    fn search(
        &self,
        session: &mut Session,
        limits: &Limits,
        options: &Options,
        control: &Control,
        emit: Emit,
    ) -> Answer {
        let filter = self.filter(limits, emit);
        if options.algorithm.is_for_puzzles() {
            emit(Event::Error(format!("dfs and bfs are for puzzles, so {} is searched with auto", G::NAME)));
        }
        let wdl = options.shows_chances.then(|| {
            let evaluator = session.evaluator::<G>();
            self.position()
                .wdl_model()
                .or_else(|| Some(evaluator.weights()?.wdl_model(evaluator.bucket(self.position()))))
        });
        let info = |lines: &[Line<G::Move>], hashfull| {
            Info::of(lines.iter().map(|line| self.variation(line, wdl)).collect(), hashfull, control)
        };
        let report = |progress: Progress<G::Move>| {
            emit(match progress {
                Progress::Lines { lines, hashfull } => Event::Info(info(lines, hashfull)),
                Progress::CurrentMove { depth, mv, number } => Event::CurrentMove { depth, mv: self.spell(mv), number },
            });
        };
        let found = session.search(&self.state, (limits, &filter), options, control, &report);
        found.errors.into_iter().for_each(|cause| emit(Event::Error(cause)));
        let info = info(&found.lines, found.hashfull);
        Answer { info, proof: found.proof, leaves: found.leaves, notes: found.notes, errors: Vec::new() }
    }

    fn perft(&mut self, depth: usize, meter: &mut Meter) -> Result<u64, Stopped> {
        perft(&self.state.position, &mut self.state.path, depth, meter)
    }

    fn evaluate(&self, session: &mut Session) -> Score {
        session.evaluator::<G>().evaluate(self.position()).reported(G::LARGEST_MARGIN)
    }

    fn warm_up(&self, session: &mut Session, options: &Options) {
        session.evaluator::<G>();
        // A lack of memory is reported by the search that needs it.
        let _ = options.algorithm.warm_up(self.position(), options.aids, &mut session.store);
    }

    fn expected_moves(&self) -> u32 {
        self.position().expected_moves()
    }

    fn height(&self) -> Option<Depth> {
        self.position().height()
    }

    fn has_solver(&self) -> bool {
        self.position().endgame().is_some()
    }

    fn has_book(&self) -> bool {
        self.position().has_book()
    }

    fn trace(&self, algorithm: Algorithm, aids: Aids, limits: TraceLimits) -> Result<Option<Trace>, OutOfMemory> {
        let (GameState { position: root, path }, mut session) = (&self.state, Session::new(DEFAULT_HASH));
        let task = Task {
            root,
            path,
            moves: &path.moves(root),
            bans: &[],
            evaluator: &session.evaluator::<G>(),
            tablebase: None,
            tuned: &G::PARAMETERS,
            goal: Goal { depth: limits.depth, ..Goal::default() },
            seed: limits.seed,
            control: &Control::new(Some(limits.nodes), None),
            pool: &session.pool,
            report: &|_| (),
        };
        let store = &mut session.store;
        Ok(match algorithm {
            Algorithm::Classic(algorithm) => classic::trace(algorithm, aids, &task, store)?.map(Trace::Classic),
            Algorithm::Mcts => Some(mcts::trace(&task, store).map(|(tree, notes)| Trace::Mcts(tree, notes))?),
            _ => Some(proof_number::trace(&task, store).map(|(tree, is_cut)| Trace::ProofNumber(tree, is_cut))?),
        })
    }

    fn node_facts(&self) -> NodeFacts {
        let (position, mut noisy_moves) = (self.position(), Vec::new());
        let moves: Vec<_> = self.state.path.moves(position).iter().map(|mv| mv.code()).collect();
        position.each_noisy(|mv| noisy_moves.push(mv.code()));
        NodeFacts {
            key: position.key(),
            symmetric_key: (G::REPETITION == Repetition::Impossible).then(|| position.symmetric_key()),
            noisy_moves: if position.is_forced() { moves.clone() } else { noisy_moves },
            moves,
        }
    }

    fn decode(&self, code: u16) -> Option<String> {
        self.position().decode(code).map(|mv| self.spell(mv))
    }

    fn style(&self) -> Style {
        self.style
    }

    fn text(&self) -> String {
        self.position().text(self.style)
    }

    fn setup_text(&self) -> String {
        self.position().setup_text(self.style)
    }

    fn diagram(&self) -> String {
        self.position().diagram()
    }

    fn scene(&self, viewer: Player, plies_ago: Option<usize>) -> Scene {
        let (position, marked) = (self.position(), plies_ago.and_then(|ago| self.moves.len().checked_sub(ago + 1)));
        let mut sketch = position.sketch(marked.map(|ply| self.moves[ply]));
        sketch.iter_mut().filter(|_| G::HAS_ENDS && viewer == Player::Second).for_each(Sketch::turn_round);
        let is_repeated = position.outcome().is_none() && !position.is_drawn() && self.state.path.is_drawn(position);
        Scene {
            earlier_diagram: marked.filter(|_| sketch.is_none()).map(|ply| self.position_after(ply).diagram()),
            sketch,
            diagram: position.diagram(),
            caption: position.caption(),
            ending: position.ending().or(is_repeated.then_some("repetition")),
        }
    }

    fn tile_owners(&self) -> Option<Vec<f32>> {
        self.position().tile_owners()
    }

    fn interpret(&self, typed: &str) -> Result<String, Option<String>> {
        let mv = self.position().parse_familiar(typed).or_else(|_| self.position().parse_move(typed, self.style));
        let mv = mv.map_err(|_| self.position().objection(typed))?;
        if self.state.is_superko(mv) {
            Err(Some("it would bring back an earlier position".into()))
        } else {
            Ok(self.spell(mv))
        }
    }

    fn familiar(&self, word: &str) -> Result<String, NotationError> {
        Ok(self.position().familiar_move(self.position().parse_move(word, self.style)?))
    }

    fn closing_move(&self) -> Option<String> {
        self.position().closing_move().map(|mv| self.spell(mv))
    }

    fn use_needed_style(&mut self) {
        self.style = self.start.needed_style(self.style);
    }

    fn start(&self) -> Option<String> {
        // A game that deals at random has no start position that two engines would agree on.
        let text = self.start.setup_text(self.style);
        (0..2).any(|seed| G::styled_start(seed, self.style).text(self.style) != text).then_some(text)
    }

    fn first_move_number(&self) -> usize {
        self.start.move_number()
    }

    fn final_score(&self, dead: DeadStones) -> Option<FinalScore> {
        self.position().final_score(dead)
    }

    fn estimated_result(&self) -> Option<Forecast> {
        self.position().estimated_result()
    }

    fn framed(&self) -> Option<Framed> {
        self.position().framed()
    }

    fn can_win(&self, player: Player) -> bool {
        self.position().can_win(player)
    }

    fn gtp_setup(&self) -> Option<GtpSetup> {
        self.start.gtp_setup()
    }

    fn hub_position(&self) -> Option<String> {
        self.start.hub_position()
    }

    fn write(&self, record: &GameRecord) -> Result<String, NotationError> {
        let is_this_game = record.style == self.style && record.start == self.start();
        if is_this_game { record.write_from(&self.start) } else { record.write::<G>() }
    }
}
