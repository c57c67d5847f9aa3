//! From probes to exact values, and from values to lines.

use parking_lot::Mutex;

use super::generic::GenericSolver;
use crate::model::{Bound, Depth, MAX_PLY, Path, Score, Window, best_first};
use crate::search::{Line, Progress, SearchResult, Task};
use crate::solver::{Probed, Solver, SolverContext, Unproven};
use crate::table::ProofMemory;

/// Following a proven line costs little, so each of its probes may use this many nodes after a `stop`.
const LINE_GRACE: u64 = 2000;
/// A probe of fewer nodes runs on one thread, because waking the helpers would cost more than they bring.
const SHARED_NODES: f64 = 50_000.0;

pub struct Prover<'a, G: Solver> {
    task: &'a Task<'a, G>,
    memory: &'a ProofMemory,
    /// The keys of the positions that have occurred twice, so that reaching them draws.
    drawing: Vec<u64>,
    /// See [`SolverContext::selectivity`].
    selectivity: u8,
}

impl<'a, G: Solver> Prover<'a, G> {
    pub fn new(task: &'a Task<'a, G>, memory: &'a ProofMemory) -> Self {
        Self { task, memory, drawing: task.path.seen_twice(task.root), selectivity: 0 }
    }

    /// Replaces a heuristic `result` with the exact one, or with as much of it as there was time for.
    pub fn solve(&self, result: &mut SearchResult<G::Move>, guess: Score) {
        let task = self.task;
        let is_whole = task.line_count() == 1 && task.moves.len() == task.path.moves(task.root).len();
        let solved = if is_whole {
            self.selective_passes(result, guess).and_then(|guess| self.best_line(result, guess)).map(|line| vec![line])
        } else {
            self.each_line(result, guess)
        };
        if let Ok(lines) = solved {
            result.proof = Some(lines[0].score.outcome::<G>());
            result.lines = lines;
        }
        result.hashfull = self.memory.hashfull();
    }

    /// Iterative widening: searches to the end of the game with less and less selectivity. Each pass gives a better
    /// move than the last, and leaves a guess and a move order for the next.
    fn selective_passes(&self, result: &mut SearchResult<G::Move>, mut guess: Score) -> Result<Score, Unproven> {
        let task = self.task;
        for selectivity in (1..=task.root.endgame().map_or(0, |endgame| endgame.selectivity_levels)).rev() {
            let prover = Self { selectivity, drawing: Vec::new(), ..*self };
            let (score, mv) = prover.value(task.root, task.path, guess, &mut |_| ())?;
            guess = score;
            result.lines = vec![Line::exact(self.depth(1), score, vec![mv.unwrap_or(task.moves[0])])];
            (task.report)(Progress::Lines { lines: &result.lines, hashfull: self.memory.hashfull() });
            // The next pass takes several times as long.
            let is_late = task.goal.time.is_some_and(|target| task.control.elapsed() > target / 2);
            if is_late && !task.goal.solve && !task.control.is_pondering() {
                return Err(Unproven::Stopped);
            }
        }
        Ok(guess)
    }

    fn best_line(&self, result: &mut SearchResult<G::Move>, guess: Score) -> Result<Line<G::Move>, Unproven> {
        let task = self.task;
        let mut watch = |(score, mv): Probed<G>| {
            // A move proven not to lose, or to beat the guess, is better than a guess.
            if let Some(mv) = mv.filter(|_| score >= guess.min(Score::DRAW) && !guess.is_win()) {
                // A mate score needs its whole line.
                let shown = if score.is_decisive() { Score::of_tablebase(score.0.signum(), 0) } else { score };
                let line = Line::exact(self.depth(1), shown, vec![mv]);
                result.lines =
                    vec![Line { bound: Bound::Lower, is_proven: G::ENDS_IN_MARGIN && score > Score::DRAW, ..line }];
            }
            (task.report)(Progress::Lines { lines: &result.lines, hashfull: self.memory.hashfull() });
        };
        let (score, mv) = self.value(task.root, task.path, guess, &mut watch)?;
        self.line(mv.unwrap_or(task.moves[0]), score)
    }

    /// Solves the root moves one by one, the likeliest first.
    fn each_line(&self, result: &SearchResult<G::Move>, mut guess: Score) -> Result<Vec<Line<G::Move>>, Unproven> {
        let task = self.task;
        let mut moves = task.moves.to_vec();
        best_first(&mut moves, |&mv| {
            result.lines.iter().find(|line| line.moves[0] == mv).map_or(i32::MIN, |line| line.score.0)
        });
        let path = task.child_path();
        let mut best: Vec<(Score, G::Move)> = Vec::new();
        for mv in moves {
            // A move that cannot enter the list needs no exact value.
            let threshold = best.get(task.line_count() - 1).map_or(Window::FULL.alpha, |&(score, _)| score);
            let (is_list_full, refutation) = (best.len() >= task.line_count(), (-threshold).seen_from_node(1));
            let child = task.root.after(mv);
            let score = match path.outcome(&child) {
                Some(outcome) => -Score::of(outcome, 1),
                None if is_list_full && self.probe(&child, &path, refutation, 0)?.0 >= refutation => threshold,
                None => -self.value(&child, &path, (-guess).seen_from_node(1), &mut |_| ())?.0.seen_from_root(1),
            };
            guess = score;
            best.push((score, mv));
            best_first(&mut best, |(score, _)| score.0);
            (task.report)(Progress::Lines { lines: &result.lines, hashfull: self.memory.hashfull() });
        }
        best.into_iter().take(task.line_count()).map(|(score, mv)| self.line(mv, score)).collect()
    }

    /// As in MTD(f), null-window probes narrow the bounds on an unfinished position's value until they meet.
    fn value(
        &self,
        position: &G,
        path: &Path,
        mut guess: Score,
        watch: &mut dyn FnMut(Probed<G>),
    ) -> Result<Probed<G>, Unproven> {
        let (mut lower, mut upper, mut best) = (-Score::INFINITE, Score::INFINITE, None);
        while lower < upper {
            let beta = self.next_bound(position, Window { alpha: lower, beta: upper }, guess)?.clamp(lower + 1, upper);
            let (score, mv) = self.probe(position, path, beta, 0)?;
            guess = score;
            if score >= beta {
                (lower, best) = (score, mv);
            } else {
                upper = score;
            }
            watch((score, mv.filter(|_| score >= beta)));
        }
        Ok((lower, best))
    }

    /// The bound to probe next, given those already `known`.
    fn next_bound(&self, position: &G, known: Window, guess: Score) -> Result<Score, Unproven> {
        if position.endgame().is_some() || G::ENDS_IN_MARGIN {
            return Ok(position.next_probe(known, guess));
        }
        // A game may be endless, so ask for the quickest win or loss that is not yet ruled out.
        let win = known.beta.plies_to_end().filter(|_| known.beta.is_win());
        let loss = known.alpha.plies_to_end().filter(|_| known.alpha.is_loss());
        let asks_win = win.is_some() && (loss.is_none() || win <= loss);
        let most = self.task.goal.mate.map_or(usize::MAX, |moves| 2 * moves as usize).min(self.horizon());
        let quickest = if asks_win { win } else { loss }.unwrap_or(0);
        if quickest > most {
            return Err(Unproven::Horizon);
        }
        // The bound moves two plies at a time, since in most games only the player who has just moved can have won.
        let plies = (quickest + 1).min(most);
        Ok(if asks_win { Score::win_at(plies) } else { Score::loss_at(plies) + 1 })
    }

    fn horizon(&self) -> usize {
        self.task.goal.depth.map_or(MAX_PLY, |depth| MAX_PLY.min(depth as usize))
    }

    /// Whether an unfinished position's value reaches `beta`. Scores count from that position.
    pub fn probe(&self, position: &G, path: &Path, beta: Score, grace: u64) -> Result<Probed<G>, Unproven> {
        let (task, phase) = (self.task, self.task.control.phase());
        let mut meter = phase.meter();
        meter.set_grace(grace);
        let Some(endgame) = position.endgame() else {
            let table = self.memory.bounds();
            return GenericSolver { table, meter, path: path.clone(), drawing: &self.drawing, horizon: self.horizon() }
                .probe(position, beta);
        };
        let threads = if endgame.nodes < SHARED_NODES || grace > 0 { 1 } else { task.pool.size() };
        let answer = Mutex::new(Err(Unproven::Stopped));
        // Every thread solves the whole problem; they share the table, and the first answer counts.
        let work = |thread, meter| {
            let (memory, epoch, note_filled) =
                (self.memory.words(), self.memory.epoch(), &|word: &_| self.memory.note(word));
            let (evaluator, selectivity) = (task.fresh_evaluator(), self.selectivity);
            let context = SolverContext { memory, epoch, note_filled, meter, evaluator, selectivity, thread, threads };
            if let Ok(probed) = position.probe(beta, context) {
                *answer.lock() = Ok(probed);
                phase.end();
            }
        };
        if threads == 1 {
            work(0, meter);
        } else {
            task.pool.work(&phase, |thread| work(thread, phase.meter()), || work(0, meter));
        }
        answer.into_inner()
    }

    /// The line that begins with `first`, which is worth exactly `score`.
    pub fn line(&self, first: G::Move, score: Score) -> Result<Line<G::Move>, Unproven> {
        let (mut position, mut path) = (self.task.root.clone(), self.task.path.clone());
        let (mut moves, mut value, mut next) = (Vec::new(), score, Some(first));
        while let Some(mv) = next {
            moves.push(mv);
            path.advance(&mut position, mv);
            value = (-value).seen_from_node(1);
            if path.outcome(&position).is_some() {
                break;
            }
            next = match self.probe(&position, &path, value, LINE_GRACE) {
                Ok((_, mv)) => mv,
                // A mate score must come with its whole line; any other stands without.
                Err(cause) if score.is_decisive() => return Err(cause),
                Err(_) => None,
            };
        }
        Ok(Line::proven(self.depth(moves.len()), score, moves))
    }

    pub fn depth(&self, line_length: usize) -> Depth {
        self.task.root.endgame().map_or(line_length, |endgame| endgame.plies.max(1)) as Depth
    }
}
