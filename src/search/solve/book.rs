//! Perfect play on a clock. The book or the solver gives a move that keeps the result. Only the time that is left goes
//! into finding the quickest win or the longest defence.

use super::prover::Prover;
use super::{Memory, heuristic_search};
use crate::model::{Bound, Outcome, Score};
use crate::search::{Goal, Line, SearchResult, Searched, SolverUse, Task};
use crate::solver::{Solver, Unproven};
use crate::table::Store;

/// The work that [`SolverUse::ForResult`] spends on the distance, once it has the result.
const DISTANCE_NODES: u64 = 500_000;

pub fn is_for_book<G: Solver>(task: &Task<G>) -> bool {
    let Goal { depth, mate, solve, solver, lines, uses_book, .. } = task.goal;
    let is_timed = task.control.time_limit().is_some() && task.control.node_limit().is_none();
    let wants_a_move = depth.is_none() && mate.is_none() && !solve && lines == 1;
    let is_wanted = match solver {
        SolverUse::IfAffordable => uses_book && is_timed && wants_a_move,
        SolverUse::Never | SolverUse::Always => false,
        SolverUse::ForResult => true,
    };
    is_wanted && task.root.has_book() && task.moves.len() == task.root.count_moves()
}

pub fn with_book<G: Solver>(task: &Task<G>, store: &mut Store) -> Searched<G> {
    let (memory, entry) = (store.get_or_build(Memory::within)?, task.root.look_up());
    let prover = Prover::new(task, &memory.exact);
    let wants_result = task.goal.solver == SolverUse::ForResult;
    let known = |(outcome, mv): (Outcome, G::Move)| {
        Line::proven(prover.depth(1), Score::of_tablebase(outcome.sign(), 0), vec![mv])
    };
    if let Some(entry) = entry.filter(|&(outcome, _)| outcome != Outcome::Loss) {
        return Ok(SearchResult { proof: wants_result.then_some(entry.0), ..SearchResult::new(vec![known(entry)], 0) });
    }
    let mut result = heuristic_search(task, &mut memory.heuristic)?;
    let (guess, fallback) =
        result.lines.first().map_or((Score::DRAW, task.moves[0]), |line| (line.score, line.moves[0]));
    let probe = |least| prover.probe(task.root, task.path, least, 0).map(|(_, mv)| mv);
    // A move that does not lose comes first: if time then runs out, it is also the likeliest to win.
    let outcome = match entry.map_or_else(|| probe(Score::DRAW), |_| Ok(None)) {
        Err(_) => return Ok(result),
        Ok(None) => {
            result.lines = vec![known((Outcome::Loss, fallback))];
            Outcome::Loss
        }
        // A win that the search has seen is a quick one.
        Ok(Some(_)) if guess.is_win() => Outcome::Win,
        Ok(Some(holding)) => {
            result.lines =
                vec![Line { bound: Bound::Lower, ..Line::exact(prover.depth(1), Score::DRAW, vec![holding]) }];
            let Ok(winning) = probe(Score(1)) else { return Ok(result) };
            let found = winning.map_or((Outcome::Draw, holding), |mv| (Outcome::Win, mv));
            result.lines = vec![known(found)];
            found.0
        }
    };
    let time = task.goal.time.into_iter().chain(task.control.time_left()).min();
    task.control.within(if wants_result { DISTANCE_NODES } else { u64::MAX }, time, |control| {
        let task = Task { control, report: &|_| (), ..*task };
        let prover = Prover::new(&task, &memory.exact);
        match outcome {
            Outcome::Win => prover.solve(&mut result, guess),
            Outcome::Loss => defend(&prover, &task, &mut result.lines).unwrap_or_default(),
            _ => {}
        }
    });
    Ok(SearchResult { proof: wants_result.then_some(outcome), ..result })
}

/// Finds ever longer defences, so that the last is the best that there was time for.
fn defend<G: Solver>(prover: &Prover<G>, task: &Task<G>, lines: &mut Vec<Line<G::Move>>) -> Result<(), Unproven> {
    let mut lasts = Score::loss_at(0);
    while let (score, Some(mv)) = prover.probe(task.root, task.path, lasts + 1, 0)? {
        lasts = score;
        *lines = vec![Line::proven(prover.depth(1), Score::of_tablebase(-1, 0), vec![mv])];
    }
    *lines = vec![prover.line(lines[0].moves[0], lasts)?];
    Ok(())
}
