//! One thread's state, and its steps up and down the tree.

use super::deepen::RootMove;
use super::history::{Context, History, NO_SLOT, QuietKey};
use super::picker::{Buffer, Picker};
use crate::model::{Depth, Evaluator, MAX_PLY, Parameters, Path, Score, Tactics, Threats};
use crate::runtime::{Meter, Stopped};
use crate::search::Task;
use crate::table::TranspositionTable;

/// Where a node lies in the tree. As types, the kinds leave no tests at run time.
pub trait NodeKind {
    /// Searched with an open window, so that its score may be exact.
    const PV: bool;
    const ROOT: bool = false;
}

pub enum Root {}
pub enum OnPv {}
pub enum OffPv {}

impl NodeKind for Root {
    const PV: bool = true;
    const ROOT: bool = true;
}

impl NodeKind for OnPv {
    const PV: bool = true;
}

impl NodeKind for OffPv {
    const PV: bool = false;
}

/// What the search remembers about each ply of the current line.
#[derive(Clone, Copy)]
pub struct Frame {
    /// The corrected static score; none where the mover is forced.
    pub eval: Option<Score>,
    /// The history slot of the move being tried.
    pub slot: usize,
    /// That move's key, if it is quiet.
    pub quiet: Option<QuietKey>,
    /// The plies that its search is reduced by.
    pub reduction: Depth,
    /// None are known past the horizon.
    pub threats: Threats,
    /// The code of the quiet move that last cut off at this ply.
    pub killer: u16,
    /// The code of the move that a singular search leaves out, or 0.
    pub excluded: u16,
    /// Double extensions along the line so far.
    pub double_extensions: u8,
    /// Cut-offs at this ply since the grandparent was entered.
    pub cutoffs: u8,
}

/// Frames before the root and past the last ply, so that neighbours need no range checks.
const PADDING: usize = 6;
/// Enough that a short search never has to move them.
const USUAL_BUFFERS: usize = 24;

pub struct Searcher<'a, G: Tactics> {
    pub task: &'a Task<'a, G>,
    pub table: &'a TranspositionTable,
    pub history: &'a mut History,
    pub meter: Meter<'a>,
    pub evaluator: G::Evaluator,
    pub path: Path,
    /// The lead thread reports, and decides when to stop.
    pub is_lead: bool,
    /// Off for a short mate search, which must overlook nothing.
    pub is_selective: bool,
    pub ply: usize,
    pub seldepth: usize,
    pub root_depth: Depth,
    pub root_moves: Vec<RootMove<G::Move>>,
    /// Root moves before this one already head a line of this iteration.
    pub line_index: usize,
    /// No null move is tried before this ply while one is being verified.
    pub null_move_floor: usize,
    /// The best line found from each ply.
    pub lines: Vec<Vec<G::Move>>,
    frames: [Frame; MAX_PLY + 2 * PADDING],
    /// Two for each ply, since a singular search runs amid the move loop of its own ply.
    buffers: Vec<Buffer<G::Move>>,
}

impl<'a, G: Tactics> Searcher<'a, G> {
    pub fn new(
        task: &'a Task<'a, G>,
        table: &'a TranspositionTable,
        history: &'a mut History,
        meter: Meter<'a>,
        is_lead: bool,
    ) -> Self {
        let frame = Frame {
            eval: None,
            slot: NO_SLOT,
            quiet: None,
            reduction: 0,
            threats: Threats::default(),
            killer: 0,
            excluded: 0,
            double_extensions: 0,
            cutoffs: 0,
        };
        Self {
            task,
            table,
            history,
            meter,
            evaluator: task.fresh_evaluator(),
            path: task.path.clone(),
            is_lead,
            is_selective: true,
            ply: 0,
            seldepth: 0,
            root_depth: 0,
            root_moves: task.moves.iter().copied().map(RootMove::new).collect(),
            line_index: 0,
            null_move_floor: 0,
            lines: vec![Vec::new(); MAX_PLY + 2],
            frames: [frame; MAX_PLY + 2 * PADDING],
            buffers: Vec::with_capacity(USUAL_BUFFERS),
        }
    }

    #[inline(always)]
    pub fn parameters(&self) -> &'a Parameters {
        self.task.parameters()
    }

    /// The frame `offset` plies from the current one.
    #[inline(always)]
    pub fn frame(&mut self, offset: isize) -> &mut Frame {
        &mut self.frames[(self.ply + PADDING).wrapping_add_signed(offset)]
    }

    /// Extensions stop at twice the depth, or a line could go on for ever.
    #[inline(always)]
    pub fn may_extend(&self) -> bool {
        self.is_selective && self.ply < 2 * self.root_depth as usize
    }

    /// The moves that led to the node `offset` plies from the current one.
    #[inline(always)]
    pub fn context(&mut self, offset: isize) -> Context {
        [1, 2, 4].map(|ago| self.frame(offset - ago).slot)
    }

    #[inline(always)]
    pub fn next_move(&mut self, picker: &mut Picker<G>, position: &G) -> Option<G::Move> {
        let index = 2 * self.ply + usize::from(self.frame(0).excluded != 0);
        if index >= self.buffers.len() {
            self.buffers.resize_with(index + 1, Buffer::new);
        }
        let (threats, parameters) = (&self.frames[self.ply + PADDING].threats, self.task.parameters());
        let mv = picker.next(position, self.history, threats, parameters, &mut self.buffers[index])?;
        // The table is far larger than the cache, so its entry is sent for before the move is judged.
        if let Some(key) = position.key_after(mv) {
            self.table.prefetch(key);
        }
        Some(mv)
    }

    /// Steps from `position` to `child`, by `mv` or by a null move. When a search is stopped it
    /// unwinds without stepping back, and the searcher is not used again.
    #[inline(always)]
    pub fn descend(&mut self, position: &G, mv: Option<G::Move>, child: &G) -> Result<(), Stopped> {
        if !Self::HAS_FRONTIER {
            self.table.prefetch(child.key());
        }
        self.meter.tick()?;
        let frame = self.frame(0);
        frame.slot = mv.map_or(NO_SLOT, |mv| position.history_index(mv));
        frame.quiet = mv.filter(|&mv| !position.is_noisy(mv)).map(|mv| QuietKey::of(position, mv, &frame.threats));
        self.evaluator.push(position, mv, child);
        self.path.push(position);
        self.ply += 1;
        Ok(())
    }

    #[inline(always)]
    pub fn ascend(&mut self) {
        self.ply -= 1;
        self.path.pop();
        self.evaluator.pop();
    }

    /// Makes `mv`, and the line found below it, this ply's best line.
    pub fn extend_line(&mut self, mv: G::Move) {
        if let [line, rest, ..] = &mut self.lines[self.ply..] {
            line.clear();
            line.push(mv);
            line.extend_from_slice(rest);
        }
    }
}
