//! Playing from a position that a tablebase holds: it chooses the moves, and a search breaks its ties.

mod repetition;

use super::{Goal, Line, Progress, SearchResult, Searched, Task, selective};
use crate::model::{Bound, Score, Tactics, best_first};
use crate::table::{OutOfMemory, Store};

/// These nodes are enough to see a mate in a few moves, and take about ten milliseconds.
const MATE_SEARCH_NODES: u64 = 20_000;

pub struct Ranking<G: Tactics> {
    /// The tablebase's score for each root move, best first.
    ranks: Vec<(G::Move, Score)>,
    /// The plies left on the move counter, if the tablebase has no distances and so ignores the counter.
    counter_plies: Option<usize>,
}

impl<G: Tactics> Ranking<G> {
    pub fn of(task: &Task<G>) -> Option<Self> {
        let tablebase = task.tablebase?;
        let (mut ranks, counter_plies) = match tablebase.rank_moves(task.root) {
            Some(ranks) => (ranks, None),
            None => (tablebase.rank_moves_by_result(task.root)?, Some(task.root.plies_to_draw())),
        };
        task.control.count_tablebase_hits(ranks.len());
        ranks.retain(|(mv, _)| task.moves.contains(mv));
        let path = task.child_path();
        for (_, score) in ranks.iter_mut().filter(|(mv, _)| path.is_drawn(&task.root.after(*mv))) {
            *score = Score::DRAW;
        }
        if counter_plies.is_none() {
            repetition::revise(task, tablebase, &mut ranks);
        }
        best_first(&mut ranks, |(_, score)| score.0);
        (ranks.len() == task.moves.len()).then_some(Self { ranks, counter_plies })
    }

    fn moves_worth(&self, least: Score) -> Vec<G::Move> {
        self.ranks.iter().filter(|&&(_, score)| score >= least).map(|&(mv, _)| mv).collect()
    }

    /// Replaces the search's estimates by the tablebase's scores. A mate says more, and is kept. So is a draw by a move
    /// counter that the tablebase has ignored.
    fn rescored(&self, lines: &[Line<G::Move>]) -> Vec<Line<G::Move>> {
        let rescore = |line: &Line<G::Move>| {
            let runs_out = self.counter_plies.is_some_and(|plies| plies <= line.depth as usize);
            let knows_better = line.score.is_decisive() || runs_out && line.score == Score::DRAW;
            let rank = self.ranks.iter().find(|&&(mv, _)| mv == line.moves[0] && !knows_better);
            rank.map_or_else(
                || line.clone(),
                |&(_, score)| Line { score, bound: Bound::Exact, is_proven: true, ..line.clone() },
            )
        };
        let mut lines: Vec<_> = lines.iter().map(rescore).collect();
        best_first(&mut lines, |line| line.score.0);
        lines
    }

    pub fn search(&self, task: &Task<G>, store: &mut Store) -> Searched<G> {
        // Probing inside the tree hides mates, so it is done only where the tablebase has no distances to make progress
        // by.
        let tablebase = task.tablebase.filter(|_| self.counter_plies.is_some());
        let task = Task { tablebase: None, ..*task };
        let mut moves = self.moves_worth(self.ranks[task.line_count() - 1].1);
        moves.extend(self.mating_move(&task, store)?.filter(|mv| !moves.contains(mv)));
        let report = |progress: Progress<G::Move>| match progress {
            Progress::Lines { lines, hashfull } => {
                (task.report)(Progress::Lines { lines: &self.rescored(lines), hashfull });
            }
            other => (task.report)(other),
        };
        let task = Task { moves: &moves, report: &report, tablebase, ..task };
        let result = selective::search(&task, store)?;
        let lines = if result.lines.is_empty() { task.one_ply() } else { result.lines };
        Ok(SearchResult { lines: self.rescored(&lines), ..result })
    }

    /// The tablebase's quickest way to progress may be to give up a queen, where a mate was near.
    fn mating_move(&self, task: &Task<G>, store: &mut Store) -> Result<Option<G::Move>, OutOfMemory> {
        let moves = self.moves_worth(Score::of_tablebase(1, 1000));
        // Once play has gone in a circle, only the tablebase is sure to leave it.
        if moves.is_empty() || !task.path.seen_twice(task.root).is_empty() {
            return Ok(None);
        }
        let nodes = task.control.node_limit().map_or(MATE_SEARCH_NODES, |limit| MATE_SEARCH_NODES.min(limit / 4));
        let goal = Goal { nodes: Some(nodes), lines: 1, time: task.goal.time.map(|time| time / 4), ..task.goal };
        let result = selective::search(&Task { moves: &moves, goal, report: &|_| (), ..*task }, store)?;
        Ok(result.lines.first().filter(|line| line.score.is_win()).map(|line| line.moves[0]))
    }
}
