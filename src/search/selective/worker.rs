//! One thread's state: the search stack, the principal variation, and the steps down and up the tree.

use super::deepen::RootMove;
use super::history::{History, LastMoves, NO_MOVE, QuietKey};
use super::picker::{MoveBuffer, MovePicker};
use crate::model::{Depth, Evaluator, MAX_PLY, Parameters, Path, Score, Tactics, Threats, best_first};
use crate::runtime::{Meter, Stopped};
use crate::search::Task;
use crate::table::TranspositionTable;

/// The type of a node. Each type has its own compiled copy of the search, so testing it costs nothing.
pub trait NodeType {
    /// A PV node is searched with an open window, so its score may be exact.
    const PV: bool;
}

pub enum Pv {}
pub enum NonPv {}

impl NodeType for Pv {
    const PV: bool = true;
}

impl NodeType for NonPv {
    const PV: bool = false;
}

/// What the search remembers about each ply of the current line.
#[derive(Clone, Copy, Default)]
pub struct StackEntry {
    /// The corrected static evaluation. There is none where the mover is forced, as in check.
    pub static_eval: Option<Score>,
    /// The [`Tactics::history_index`] of the move being searched, or `NO_MOVE`.
    pub move_index: usize,
    /// That move's key in the main history, if the move is quiet.
    pub quiet: Option<QuietKey>,
    /// The plies by which that move's search is reduced.
    pub reduction: Depth,
    /// The threats on the board. The quiescence search leaves them empty.
    pub threats: Threats,
    /// The code of the quiet move that last cut off at this ply.
    pub killer: u16,
    /// The code of the move that a singular search leaves out, or 0.
    pub excluded: u16,
    /// The number of double extensions on the line so far.
    pub double_extensions: u8,
    /// The number of beta cut-offs at this ply since the grandparent was entered.
    pub cutoffs: u8,
}

/// The stack has spare entries at both ends, so that looking at a nearby ply needs no range test.
const PADDING: usize = 6;
/// With room for this many move buffers, a short search never reallocates them.
const USUAL_BUFFERS: usize = 24;

pub struct Worker<'a, G: Tactics> {
    pub task: &'a Task<'a, G>,
    pub tt: &'a TranspositionTable,
    pub history: &'a mut History,
    pub meter: Meter<'a>,
    pub evaluator: G::Evaluator,
    pub path: Path,
    /// The main thread reports, and decides when to stop.
    pub is_main: bool,
    /// Pruning, reductions and extensions are off above the horizon of a short mate search, which must overlook nothing.
    pub is_selective: bool,
    pub ply: usize,
    pub seldepth: usize,
    pub root_depth: Depth,
    pub root_moves: Vec<RootMove<G::Move>>,
    /// The MultiPV line being searched. The root moves before this index already head a line of this iteration.
    pub pv_index: usize,
    /// No null move is tried before this ply while one is being verified.
    pub null_move_min_ply: usize,
    /// The triangular PV table: the best line found from each ply.
    pub pv: Vec<Vec<G::Move>>,
    stack: [StackEntry; MAX_PLY + 2 * PADDING],
    /// Each ply has two buffers, because a singular search runs inside the move loop of its own ply.
    buffers: Vec<MoveBuffer<G::Move>>,
}

impl<'a, G: Tactics> Worker<'a, G> {
    pub fn new(
        task: &'a Task<'a, G>,
        tt: &'a TranspositionTable,
        history: &'a mut History,
        meter: Meter<'a>,
        is_main: bool,
    ) -> Self {
        let stack_entry = StackEntry { move_index: NO_MOVE, ..StackEntry::default() };
        let mut root_moves: Vec<_> = task.moves.iter().copied().map(RootMove::new).collect();
        // The first move wins a tie, and in a lost position a remote one would look like a fault.
        if G::HAS_REMOTE_MOVES {
            best_first(&mut root_moves, |root_move| task.root.move_score(root_move.mv));
        }
        // Every incremental evaluation starts from the root's, which a table hit would otherwise leave undone.
        let mut evaluator = task.fresh_evaluator();
        evaluator.evaluate(task.root);
        Self {
            task,
            tt,
            history,
            meter,
            evaluator,
            path: task.path.clone(),
            is_main,
            is_selective: true,
            ply: 0,
            seldepth: 0,
            root_depth: 0,
            root_moves,
            pv_index: 0,
            null_move_min_ply: 0,
            pv: vec![Vec::new(); MAX_PLY + 2],
            stack: [stack_entry; MAX_PLY + 2 * PADDING],
            buffers: Vec::with_capacity(USUAL_BUFFERS),
        }
    }

    #[inline(always)]
    pub fn parameters(&self) -> &'a Parameters {
        self.task.parameters()
    }

    #[inline(always)]
    pub fn is_root<N: NodeType>(&self) -> bool {
        N::PV && self.ply == 0
    }

    /// The stack entry `offset` plies from the current one.
    #[inline(always)]
    pub fn stack(&mut self, offset: isize) -> &mut StackEntry {
        &mut self.stack[(self.ply + PADDING).wrapping_add_signed(offset)]
    }

    /// Extensions stop at twice the root depth, because a line could otherwise go on for ever.
    #[inline(always)]
    pub fn may_extend(&self) -> bool {
        self.is_selective && self.ply < 2 * self.root_depth as usize
    }

    /// The moves that led to the node `offset` plies from the current one.
    #[inline(always)]
    pub fn recent(&mut self, offset: isize) -> LastMoves {
        [1, 2, 4].map(|ago| self.stack(offset - ago).move_index)
    }

    #[inline(always)]
    fn buffer_index(&mut self) -> usize {
        2 * self.ply + usize::from(self.stack(0).excluded != 0)
    }

    /// Remote moves are tried only where a loss would otherwise be claimed, or where nothing may be overlooked. The user
    /// may ask about any move of the root, even a hopeless one.
    #[inline(always)]
    pub fn next_remote_move(&mut self, picker: &mut MovePicker<G>, position: &G, best: Score) -> Option<G::Move> {
        let index = self.buffer_index();
        let is_needed = G::HAS_REMOTE_MOVES && (best.is_known_loss() || !self.is_selective);
        is_needed.then(|| picker.next_remote(position, self.ply == 0, &mut self.buffers[index]))?
    }

    #[inline(always)]
    pub fn next_move(&mut self, picker: &mut MovePicker<G>, position: &G) -> Option<G::Move> {
        let index = self.buffer_index();
        if index >= self.buffers.len() {
            self.buffers.resize_with(index + 1, MoveBuffer::new);
        }
        let (threats, parameters) = (&self.stack[self.ply + PADDING].threats, self.task.parameters());
        let mv =
            picker.next(position, self.history, threats, parameters, &mut self.evaluator, &mut self.buffers[index])?;
        // The table is far larger than the cache, so the child's entry is prefetched before the move is judged.
        if let Some(key) = position.key_after(mv) {
            self.tt.prefetch(key);
        }
        Some(mv)
    }

    /// Makes `mv`, or a null move. Positions are copied, so the caller supplies the `child`, and this updates all the
    /// rest. A stopped search unwinds without unmaking its moves, and the worker is not used again.
    #[inline(always)]
    pub fn make_move(&mut self, position: &G, mv: Option<G::Move>, child: &G) -> Result<(), Stopped> {
        if Self::SHALLOWEST_PROBE == 0 {
            self.tt.prefetch(child.key());
        }
        self.meter.tick()?;
        let stack_entry = self.stack(0);
        stack_entry.move_index = mv.map_or(NO_MOVE, |mv| position.history_index(mv));
        stack_entry.quiet =
            mv.filter(|&mv| !position.is_noisy(mv)).map(|mv| QuietKey::of(position, mv, &stack_entry.threats));
        self.evaluator.push(position, mv, child);
        self.path.push(position);
        self.ply += 1;
        Ok(())
    }

    #[inline(always)]
    pub fn unmake_move(&mut self) {
        self.ply -= 1;
        self.path.pop();
        self.evaluator.pop();
    }

    /// Sets this ply's principal variation to `mv` followed by the child's.
    pub fn update_pv(&mut self, mv: G::Move) {
        if let [pv, child_pv, ..] = &mut self.pv[self.ply..] {
            pv.clear();
            pv.push(mv);
            pv.extend_from_slice(child_pv);
        }
    }
}
