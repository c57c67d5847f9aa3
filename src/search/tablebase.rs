//! Playing from a position that a tablebase holds: it chooses the moves, and a search breaks its ties.

use super::{Goal, Line, Progress, SearchResult, Task, selective};
use crate::model::{Bound, Score, Tactics, best_first};
use crate::table::{OutOfMemory, Store};

/// Enough to see a mate in a few moves, in about ten milliseconds.
const MATE_HUNT_NODES: u64 = 20_000;

pub struct Ranking<M> {
    /// The tablebase's score for each root move, best first.
    ranks: Vec<(M, Score)>,
    /// Without distances, the plies that the move counter leaves, of which the scores know nothing.
    unheeded_counter: Option<usize>,
}

impl<M: Copy + Eq + Sync> Ranking<M> {
    pub fn of<G: Tactics<Move = M>>(task: &Task<G>) -> Option<Self> {
        let tablebase = task.tablebase?;
        let (mut ranks, unheeded_counter) = match tablebase.rank_moves(task.root) {
            Some(ranks) => (ranks, None),
            None => (tablebase.rank_moves_by_result(task.root)?, Some(task.root.plies_to_draw())),
        };
        task.control.count_tablebase_hits(ranks.len());
        ranks.retain(|(mv, _)| task.moves.contains(mv));
        let mut path = task.path.clone();
        path.push(task.root);
        for (_, score) in ranks.iter_mut().filter(|(mv, _)| path.is_drawn(&task.root.after(*mv))) {
            *score = Score::DRAW;
        }
        best_first(&mut ranks, |(_, score)| score.0);
        (ranks.len() == task.moves.len()).then_some(Self { ranks, unheeded_counter })
    }

    fn moves_worth(&self, least: Score) -> Vec<M> {
        self.ranks.iter().filter(|&&(_, score)| score >= least).map(|&(mv, _)| mv).collect()
    }

    /// Replaces the search's estimates by what is known. A mate says more, and stays, as does a
    /// draw by a counter that the tablebase has not heeded.
    fn rescored(&self, lines: &[Line<M>]) -> Vec<Line<M>> {
        let rescore = |line: &Line<M>| {
            let runs_out = self.unheeded_counter.is_some_and(|plies| plies <= line.depth as usize);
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

    pub fn search<G: Tactics<Move = M>>(
        &self,
        task: &Task<G>,
        store: &mut Store,
    ) -> Result<SearchResult<M>, OutOfMemory> {
        // Inside the tree the tablebase hides mates, but without distances it must show the way on.
        let tablebase = task.tablebase.filter(|_| self.unheeded_counter.is_some());
        let task = Task { tablebase: None, ..*task };
        let mut moves = self.moves_worth(self.ranks[task.line_count() - 1].1);
        moves.extend(self.mating_move(&task, store)?.filter(|mv| !moves.contains(mv)));
        let report = |progress: Progress<M>| match progress {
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
    fn mating_move<G: Tactics<Move = M>>(&self, task: &Task<G>, store: &mut Store) -> Result<Option<M>, OutOfMemory> {
        let moves = self.moves_worth(Score::of_table(1, 1000));
        // Once play has gone in a circle, only the tablebase is sure to leave it.
        if moves.is_empty() || !task.path.seen_twice(task.root).is_empty() {
            return Ok(None);
        }
        let nodes = task.control.node_limit().map_or(MATE_HUNT_NODES, |limit| MATE_HUNT_NODES.min(limit / 4));
        let goal = Goal { nodes: Some(nodes), lines: 1, time: task.goal.time.map(|time| time / 4), ..task.goal };
        let result = selective::search(&Task { moves: &moves, goal, report: &|_| (), ..*task }, store)?;
        Ok(result.lines.first().filter(|line| line.score.is_win()).map(|line| line.moves[0]))
    }
}
