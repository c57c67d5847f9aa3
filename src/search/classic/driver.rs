//! Runs a classic algorithm as a search of the engine: its passes, its lines and its limits.

use std::sync::atomic::AtomicU64;

use super::{Aids, Classic, Explorer, Halt, SearchTree, Trace, alphabeta};
use crate::model::{Bound, Depth, MAX_PLY, Move, Score, Tactics, Window};
use crate::runtime::dispose_of;
use crate::search::time_manager::{Iteration, TimeManager};
use crate::search::{Line, Progress, SearchResult, Searched, Task};
use crate::table::{BoundsTable, OutOfMemory, Reusable, Store};

type Words = Reusable<AtomicU64>;

/// Returns the table's memory, if the search needs a table, and the bytes left beside it. Only the pages are kept from
/// one search to the next, so that node counts repeat.
fn memory(algorithm: Classic, aids: Aids, store: &mut Store) -> Result<(Option<&mut Words>, usize), OutOfMemory> {
    // SSS* remembers in its OPEN list, and never fills a table.
    if !(algorithm == Classic::Mtdf || aids.hash && algorithm != Classic::Sss) {
        return Ok((None, store.release()));
    }
    let spare = if aids.tree.is_some() { store.bytes() / 2 } else { 0 };
    let (bytes, build) = (store.bytes() - spare, |bytes| Words::within(bytes - spare));
    store.clear();
    if size_of_val(&store.get_or_build(build)?[..]) != bytes {
        store.release();
    }
    Ok((Some(store.get_or_build(build)?), spare))
}

fn table(words: &mut Words) -> BoundsTable<'_> {
    BoundsTable::in_epoch(words, words.epoch())
}

/// Gets the table ready before the clock runs.
pub fn warm_up(algorithm: Classic, aids: Aids, store: &mut Store) -> Result<(), OutOfMemory> {
    memory(algorithm, aids, store)?.0.into_iter().for_each(|words| words.warm_up());
    Ok(())
}

pub fn search<G: Tactics>(algorithm: Classic, aids: Aids, task: &Task<G>, store: &mut Store) -> Searched<G> {
    let (words, spare) = memory(algorithm, aids, store)?;
    let (goal, phase) = (task.goal, task.control.phase());
    let mut tree = Explorer::new(task, aids, phase.meter(), words.map(table), spare);
    let mut result = SearchResult::new(Vec::new(), 0);
    let mut time_manager = goal.time.map(|soft_limit| TimeManager::new(soft_limit, task.parameters().time));

    let for_mate = goal.mate.map(|moves| 2 * moves as usize);
    let last = goal.depth.map(|depth| depth as usize).into_iter().chain(for_mate).fold(MAX_PLY, usize::min);
    let is_one_pass =
        goal.depth.is_some() && !(aids.deepening || goal.solve || goal.mate.is_some() || task.control.has_limits());
    for depth in if is_one_pass { last } else { 1 }..=last {
        let pass = iterate(algorithm, task, &mut tree, depth, &result.lines);
        let Ok((lines, is_final)) = pass.map_err(|halt| result.notes.extend(overflow_note(halt))) else {
            if let (true, 1, Some(&mv)) = (result.lines.is_empty(), task.line_count(), tree.line().first()) {
                result.lines = Task { moves: &[mv], ..*task }.one_ply();
            }
            break;
        };
        let (score, changed_move) =
            (lines[0].score, result.lines.first().is_some_and(|line| line.moves[0] != lines[0].moves[0]));
        result = SearchResult::new(lines, tree.table.map_or(0, BoundsTable::hashfull));
        result.proof = (is_final && goal.solve).then(|| score.outcome::<G>());
        tree.meter.report();
        (task.report)(Progress::Lines { lines: &result.lines, hashfull: result.hashfull });
        let iteration = Iteration { elapsed: task.control.elapsed(), score, changed_move, effort: 1.0 };
        if is_final
            || goal.is_met_by(score)
            || time_manager.as_mut().is_some_and(|manager| !manager.allows_another(iteration, task.control.time_left()))
        {
            break;
        }
    }
    result.leaves = Some(tree.leaves);
    for stored in tree.record.into_iter().chain(tree.guide.map(|(guide, _)| guide)) {
        let bytes = stored.bytes();
        dispose_of(stored, bytes);
    }
    Ok(result)
}

fn overflow_note(halt: Halt) -> Option<String> {
    let what = match halt {
        Halt::Stopped => return None,
        Halt::TreeOverflow => "the stored tree",
        Halt::OpenListOverflow => "the OPEN list of SSS*",
    };
    Some(format!("Hash is full: {what} does not fit, so the search ends here"))
}

/// The best lines at one depth, and whether no deeper search could change them.
type Pass<M> = (Vec<Line<M>>, bool);

/// Runs one pass, and returns the tree that it visited, or `None` if the task's limit stopped it.
pub fn trace<G: Tactics>(
    algorithm: Classic,
    aids: Aids,
    task: &Task<G>,
    store: &mut Store,
) -> Result<Option<Trace>, OutOfMemory> {
    let (words, _) = memory(algorithm, aids, store)?;
    let phase = task.control.phase();
    let mut tree = Explorer::new(task, aids, phase.meter(), words.map(table), usize::MAX);
    let last = task.goal.depth.unwrap_or(1) as usize;
    let mut previous = Vec::new();
    let mut run = || {
        for depth in if aids.deepening { 1 } else { last }..last {
            previous = iterate(algorithm, task, &mut tree, depth, &previous)?.0;
        }
        prepare(&mut tree, last, previous.first())?;
        (tree.record, tree.events, tree.leaves) = (Some(SearchTree::new()), Some(Vec::new()), 0);
        let score = algorithm.run(&mut tree, previous.first().map_or(Score::DRAW, |line| line.score))?;
        if algorithm == Classic::Sss {
            tree.back_up_record()?;
        }
        let mut record = tree.record.take().unwrap_or_else(SearchTree::new);
        record.note(0, score, Bound::Exact);
        let events = tree.events.take().unwrap_or_default();
        let line = finish_line(&mut tree, score)?.moves.iter().map(|mv| mv.code()).collect();
        Ok::<_, Halt>(Trace { tree: record, events, line, leaves: tree.leaves })
    };
    Ok(run().ok())
}

fn iterate<G: Tactics>(
    algorithm: Classic,
    task: &Task<G>,
    tree: &mut Explorer<G>,
    depth: usize,
    previous: &[Line<G::Move>],
) -> Result<Pass<G::Move>, Halt> {
    tree.root_moves = task.moves.to_vec();
    let (mut lines, mut is_final) = (Vec::new(), true);
    for index in 0..task.line_count() {
        prepare(tree, depth, previous.get(index))?;
        let estimates = tree.estimates;
        let score = algorithm.run(tree, previous.get(index).map_or(Score::DRAW, |line| line.score))?;
        is_final &= tree.estimates == estimates || score.plies_to_end().is_some_and(|plies| plies <= depth);
        let line = finish_line(tree, score)?;
        tree.root_moves.retain(|&mv| mv != line.moves[0]);
        lines.push(line);
    }
    Ok((lines, is_final))
}

/// Sets the horizon, and the move order that earlier searches suggest.
fn prepare<G: Tactics>(tree: &mut Explorer<G>, depth: usize, previous: Option<&Line<G::Move>>) -> Result<(), Halt> {
    tree.previous_pv = previous.map_or(Vec::new(), |line| line.moves.clone());
    let wanted = tree.aids.tree.map(|stored| stored.min(depth));
    if let Some(stored) = wanted.filter(|_| tree.guide.as_ref().map(|&(_, stored)| stored) != wanted) {
        (tree.depth, tree.guide, tree.record) = (stored, None, Some(SearchTree::new()));
        alphabeta::search(tree, Window::FULL)?;
        tree.guide = tree.record.take().map(|mut record| {
            record.sort();
            (record, stored)
        });
    }
    tree.depth = depth;
    Ok(())
}

/// The root's line. Where a table cut it short, null-window probes find the rest; they are no part
/// of the algorithm, so their leaves are not counted.
fn finish_line<G: Tactics>(tree: &mut Explorer<G>, score: Score) -> Result<Line<G::Move>, Halt> {
    let (mut moves, leaves) = (tree.line().to_vec(), tree.leaves);
    if tree.table.is_some() || tree.aids.quiescence {
        follow(tree, &mut moves, score)?;
    }
    tree.leaves = leaves;
    Ok(Line { seldepth: tree.seldepth, ..Line::exact(tree.depth as Depth, score, moves) })
}

/// Walks along `moves` from the cursor, whose value is `score`, and extends them to a leaf.
fn follow<G: Tactics>(tree: &mut Explorer<G>, moves: &mut Vec<G::Move>, score: Score) -> Result<(), Halt> {
    let ply = tree.ply();
    if ply == moves.len() {
        let null_window = Window::below(score);
        if tree.leaf_value(Window::FULL)?.is_some() {
            moves.extend(tree.line());
            return Ok(());
        }
        for mv in tree.moves() {
            if -tree.visit(mv, |child| alphabeta::search(child, -null_window))? >= score {
                moves.push(mv);
                break;
            }
        }
    }
    moves.get(ply).copied().map_or(Ok(()), |mv| tree.visit(mv, |child| follow(child, moves, -score)))
}
