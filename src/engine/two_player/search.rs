//! One `go` in a two-player game: runs the algorithm, and makes sure of an answer in words.

use crate::engine::event::{Answer, Event, Info, Variation};
use crate::engine::job::{self, Emit, Resources};
use crate::engine::options::Options;
use crate::engine::playable::Playable;
use crate::model::{DeadStones, Evaluator, Outcome, Path, Score, Tablebase, for_player};
use crate::network::Source;
use crate::runtime::Control;
use crate::search::handicap::Handicap;
use crate::search::{Ban, Goal, Line, Progress, Task, Verdict, playing_on};

/// All that a search needs, copied so that it can leave the engine thread.
pub struct Request<G: Playable> {
    pub root: G,
    pub path: Path,
    pub moves: Vec<G::Move>,
    pub bans: Vec<Ban<G::Move>>,
    pub evaluator: G::Evaluator,
    pub goal: Goal,
    pub options: Options,
    /// See [`crate::engine::Limits::removes_dead`].
    pub removes_dead: bool,
    /// The first word of `searchmoves` that names no legal move.
    pub fault: Option<String>,
}

impl<G: Playable> Request<G> {
    pub fn answer(mut self, resources: &mut Resources, control: &Control, emit: Emit) -> Answer {
        if let Some(fault) = &self.fault {
            emit(Event::Error(fault.clone()));
        }
        if self.options.algorithm.is_for_puzzles() {
            emit(Event::Error(format!("dfs and bfs are for puzzles, so {} is searched with auto", G::NAME)));
        }
        if self.removes_dead {
            self.leave_out_misjudged_moves();
        }
        let verdict = match self.outcome(&self.root) {
            Some(outcome) => self.finished(outcome),
            None => self.search(resources, control, emit),
        };
        // With some root moves left out, only a win says anything about the position.
        let is_whole = self.moves.len() == self.path.moves(&self.root).len();
        let proof = verdict.proof.filter(|outcome| is_whole || outcome.sign() > 0);
        Answer {
            info: self.info(&verdict.lines, verdict.permille_full, control),
            proof,
            leaves: verdict.leaves,
            notes: verdict.notes,
        }
    }

    /// How the game has ended for the mover of `position`, by the count that was asked for.
    fn outcome(&self, position: &G) -> Option<Outcome> {
        let outcome = position.outcome()?;
        let count = self.removes_dead.then(|| position.final_score(DeadStones::Judged)).flatten();
        let counted = count.map(|count| for_player(position.mover(), count.outcome));
        counted.filter(|counted| counted.sign() != outcome.sign()).or(Some(outcome))
    }

    /// A search counts every stone as alive, so it must not try a pass that the real count gives to the other side.
    fn leave_out_misjudged_moves(&mut self) {
        let is_sound = |&mv: &G::Move| {
            let child = self.root.after(mv);
            self.outcome(&child) == child.outcome()
        };
        let sound: Vec<_> = self.moves.iter().copied().filter(is_sound).collect();
        if !sound.is_empty() {
            self.moves = sound;
        }
    }

    fn finished(&self, outcome: Outcome) -> Verdict<G::Move> {
        let line = Line::exact(0, Score::of(outcome, 0), Vec::new());
        Verdict { proof: self.goal.solve.then_some(outcome), ..Verdict::new(vec![line], 0) }
    }

    fn search(&self, Resources { store, pool }: &mut Resources, control: &Control, emit: Emit) -> Verdict<G::Move> {
        let report = |progress: Progress<G::Move>| {
            emit(match progress {
                Progress::Lines { lines, permille_full } => Event::Info(self.info(lines, permille_full, control)),
                Progress::CurrentMove { depth, mv, number } => {
                    Event::CurrentMove { depth, mv: self.root.move_text(mv, self.options.style), number }
                }
            });
        };
        let Self { root, path, moves, bans, evaluator, goal, options, .. } = self;
        // A tablebase knows no mates, and proves nothing that the rules of repetition could undo.
        let loaded = options.equipment.get::<Box<dyn Tablebase<G>>>();
        let tablebase = loaded.as_deref().map(Box::as_ref).or(G::TABLEBASE);
        let tablebase = tablebase.filter(|_| goal.mate.is_none() && !goal.solve);
        let (goal, seed, report) = (*goal, options.seed, &report);
        let task = Task { root, path, moves, bans, evaluator, tablebase, goal, seed, control, pool, report };
        let ranked = job::guarded(emit, || playing_on::root_moves(&task)).flatten();
        let goal = Goal { ranks_draws: ranked.is_some(), ..goal };
        let task = Task { moves: ranked.as_ref().unwrap_or(moves), goal, ..task };
        let handicap = options.limits_strength.then(|| Handicap::of::<G>(options.elo));
        let verdict = job::guarded(emit, || options.algorithm.search(&task, options.aids, handicap, store))
            .and_then(|result| result.map_err(|error| emit(Event::Error(format!("Hash: {error}")))).ok());
        let mut verdict = verdict.unwrap_or_else(|| {
            // After a failure, what the search left behind cannot be trusted.
            store.release();
            Verdict::new(Vec::new(), 0)
        });
        if verdict.lines.is_empty() {
            let first_move = || vec![Line::exact(1, Score::DRAW, vec![task.moves[0]])];
            verdict.lines = job::guarded(emit, || task.one_ply()).unwrap_or_else(first_move);
        }
        if let (Some(_), Some(best)) = (verdict.proof, verdict.lines.first_mut()) {
            best.is_proven = true;
        }
        verdict
    }

    fn info(&self, lines: &[Line<G::Move>], permille_full: u32, control: &Control) -> Info {
        let variations = lines.iter().map(|line| self.variation(line)).collect();
        Info::of(variations, permille_full, control)
    }

    /// Writes a line out, as far as the game would last.
    fn variation(&self, line: &Line<G::Move>) -> Variation {
        let (mut position, mut path, mut moves) = (self.root.clone(), self.path.clone(), Vec::new());
        for &mv in &line.moves {
            moves.push(position.move_text(mv, self.options.style));
            path.advance(&mut position, mv);
            if path.is_drawn(&position) {
                break;
            }
        }
        // A first move that ends the game leaves nothing to estimate.
        let is_proven = line.is_proven || moves.len() <= 1 && path.outcome(&position).is_some();
        let chances = self.options.shows_chances.then(|| self.chances(line.score, is_proven)).flatten();
        let Line { depth, seldepth, bound, playouts, lead, .. } = *line;
        let score = line.score.reported(G::LARGEST_MARGIN);
        Variation { depth, seldepth, score, bound, is_proven, chances, playouts, lead, is_solution: false, moves }
    }

    fn chances(&self, score: Score, is_proven: bool) -> Option<[u32; 3]> {
        if is_proven || !score.is_estimate() {
            // A tablebase scores a win that comes too late for the move counter just above a draw.
            let outcome = if score.is_estimate() && !G::ENDS_IN_MARGIN { Outcome::Draw } else { score.outcome::<G>() };
            return Some(outcome.choose([[0, 0, 1000], [0, 1000, 0], [1000, 0, 0]]));
        }
        let of_network = || Some(self.evaluator.weights()?.odds(self.evaluator.bucket(&self.root)));
        let (odds, mover) = (self.root.odds().or_else(of_network)?, self.root.mover());
        let [win, loss] = [(mover, score), (!mover, -score)].map(|(player, score)| {
            if self.root.can_win(player) { (1000.0 * odds.of_winning(score.0 as f32)) as u32 } else { 0 }
        });
        Some([win, 1000u32.saturating_sub(win + loss), loss])
    }
}
