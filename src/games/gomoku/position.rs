//! The stones, and the shapes and threats that each move updates.

use super::cells::{CELLS, Cells, LINES, LONGEST_SIDE, Line, NEIGHBOURHOODS};
use super::features::seen;
use super::shapes::{Pattern, REACH, Shape, TRACKED_THREATS, Tables, Threat};
use crate::games::bits::Bits;
use crate::games::grid::{self, Grid};
use crate::model::{Changes, NotationError, Player, mix};

/// A power of two above the 82 inputs that a stone can change, so that a mask can stand in for a bounds check.
const LOG_ROOM: usize = 128;

/// The inputs that a stone switches off, and those that it switches on.
struct Log {
    inputs: [[u16; LOG_ROOM]; 2],
    lengths: [usize; 2],
}

impl Log {
    #[inline(always)]
    fn note(&mut self, player: Player, before: u16, after: u16) {
        // Writing an input that does not count is quicker than a branch that cannot be predicted.
        for (at, input) in [(0, before), (1, after)] {
            self.inputs[at][self.lengths[at] % LOG_ROOM] = seen(Player::First, player, input);
            self.lengths[at] += usize::from((before != after) & (input != 0));
        }
    }
}

#[derive(Clone)]
pub struct Gomoku {
    pub(super) tables: &'static Tables,
    /// For each line and player, the cells that are empty or hold that player's stones.
    free: [[u32; 2]; LINES],
    /// For each empty cell and player, the four shapes that a stone there would make.
    pub(super) shapes: [[u16; 2]; CELLS],
    /// For each player and threat, the cells on which a stone would make that threat, and how many they are.
    threats: [[Cells; TRACKED_THREATS]; 2],
    threat_counts: [[u16; TRACKED_THREATS]; 2],
    pub(super) empty: Cells,
    /// The cells in the neighbourhood of some stone.
    pub(super) near: Cells,
    /// How the last stone changed the shapes, as inputs of the network in the first player's view. Finding that afterwards
    /// would cost as much as the move does.
    pub(super) last_changes: Changes,
    pub(super) key: u64,
    pub(super) stones: u16,
    pub(super) width: u8,
    pub(super) height: u8,
    /// A line of more than five does not win.
    pub(super) is_exact: bool,
    pub(super) mover: Player,
    pub(super) winner: Option<Player>,
}

impl Gomoku {
    pub(super) fn new(grid: &Grid<Player>, mover: Player, is_exact: bool) -> Result<Self, NotationError> {
        let (width, height) = (grid.width as u8, grid.height as u8);
        let mut position = Self {
            tables: Tables::of(is_exact),
            free: [[0; 2]; LINES],
            shapes: [[0; 2]; CELLS],
            threats: Default::default(),
            threat_counts: Default::default(),
            empty: Cells::default(),
            near: Cells::default(),
            last_changes: Changes::default(),
            key: mix(u64::from_le_bytes([0, 0, width, height, is_exact.into(), 0, 0, 0])),
            stones: 0,
            width,
            height,
            is_exact,
            mover,
            winner: None,
        };
        let padded = |cell: usize| cell / grid.width * LONGEST_SIDE + cell % grid.width;
        for cell in (0..grid.width * grid.height).map(padded) {
            position.empty.toggle(cell);
            for line in Line::through(cell) {
                position.free[line.number] = position.free[line.number].map(|free| free | 1 << line.place);
            }
        }
        grid.pieces().for_each(|(cell, owner)| position.put(owner, padded(cell)));
        let is_in_five = |cell: usize, owner: Player| {
            Line::through(cell).iter().any(|line| position.shape(owner, line.number, line.place) == Shape::Five)
        };
        let has_five = |player| grid.pieces().any(|(cell, owner)| owner == player && is_in_five(padded(cell), owner));
        position.winner = grid::winner(Player::BOTH.map(has_five))?;
        Ok(position)
    }

    pub fn grid(&self) -> Grid<Player> {
        let width = usize::from(self.width);
        Grid::from_fn(width, self.height.into(), |cell| self.owner(cell / width * LONGEST_SIDE + cell % width))
    }

    /// `cell` must be on the board.
    #[inline(always)]
    pub(super) fn owner(&self, cell: usize) -> Option<Player> {
        let [row, ..] = Line::through(cell);
        Player::BOTH.into_iter().find(|&player| self.free[row.number][(!player).index()] >> row.place & 1 == 0)
    }

    #[inline(always)]
    fn shape(&self, player: Player, line: usize, place: usize) -> Shape {
        let [free, others] = [player, !player].map(|player| self.free[line][player.index()] >> (place - REACH));
        self.tables.shape(free, free & !others)
    }

    #[inline(always)]
    pub(super) fn pattern(&self, player: Player, cell: usize) -> Pattern {
        self.tables.pattern(self.shapes[cell][player.index()])
    }

    /// The cells on which `player` would make a tracked threat.
    #[inline(always)]
    pub(super) fn cells_of(&self, player: Player, threat: Threat) -> Cells {
        self.threats[player.index()][threat as usize]
    }

    #[inline(always)]
    pub(super) fn count(&self, player: Player, threat: Threat) -> u16 {
        self.threat_counts[player.index()][threat as usize]
    }

    /// The empty cells round `line.place` whose shapes for `player` a stone there can change, as a window.
    #[inline(always)]
    fn in_reach(&self, player: Player, line: Line) -> u64 {
        let [free, others] =
            [player, !player].map(|player| self.free[line.number][player.index()] >> (line.place - REACH));
        let reach = if self.is_exact { 0b111_1101_1111 } else { 0b011_1101_1110 };
        // No shape reaches past a cell that is not free.
        let blocked = !free & reach;
        let (above, below) = (blocked >> REACH << REACH, blocked % (1 << REACH));
        let span = above.wrapping_sub(1) & !above & u32::MAX << (32 - below.leading_zeros());
        u64::from(free & others & reach & span)
    }

    #[inline(always)]
    fn set_shapes(&mut self, player: Player, cell: usize, shapes: u16, log: &mut Log) {
        let old = std::mem::replace(&mut self.shapes[cell][player.index()], shapes);
        let [before, after] = [self.tables.pattern(old), self.tables.pattern(shapes)];
        log.note(player, before.input, after.input);
        let [before, after] = [before, after].map(|pattern| (pattern.threat as usize).min(TRACKED_THREATS));
        if before != after {
            for (threat, change) in
                [(before, -1), (after, 1)].into_iter().filter(|&(threat, _)| threat < TRACKED_THREATS)
            {
                self.threats[player.index()][threat].toggle(cell);
                let count = &mut self.threat_counts[player.index()][threat];
                *count = count.wrapping_add_signed(change);
            }
        }
    }

    #[inline(always)]
    pub(super) fn stone_key(owner: Player, cell: usize) -> u64 {
        mix((2 * cell + owner.index() + 1) as u64)
    }

    #[inline(always)]
    pub(super) fn put(&mut self, owner: Player, cell: usize) {
        self.key ^= Self::stone_key(owner, cell);
        self.stones += 1;
        self.empty.toggle(cell);
        self.near = self.near.union(NEIGHBOURHOODS[cell]);
        let mut log = Log { inputs: [[0; LOG_ROOM]; 2], lengths: [0; 2] };
        for player in Player::BOTH {
            self.set_shapes(player, cell, 0, &mut log);
        }
        let lines = Line::through(cell);
        for line in lines {
            self.free[line.number][(!owner).index()] ^= 1 << line.place;
        }
        for player in [owner, !owner] {
            // One loop over the four lines has fewer branches that cannot be predicted.
            let mut reached = 0;
            for (direction, line) in lines.into_iter().enumerate() {
                let [free, others] = [player, !player].map(|player| self.free[line.number][player.index()]);
                // A line without the player's stones has no shapes.
                let has_stones = free & !others != 0;
                reached |= (self.in_reach(player, line) * u64::from(has_stones)) << (16 * direction);
            }
            for bit in Bits(reached) {
                let (direction, line) = (bit / 16, lines[bit / 16 % 4]);
                let place = line.place + bit % 16 - REACH;
                let other = line.cell_at(cell, place);
                let kept = self.shapes[other][player.index()] & !(15 << (4 * direction));
                let shape = self.shape(player, line.number, place) as u16;
                self.set_shapes(player, other, kept | shape << (4 * direction), &mut log);
            }
        }
        let Changes { added, removed } = &mut self.last_changes;
        for (list, at) in [(removed, 0), (added, 1)] {
            list.clear();
            list.try_extend_from_slice(&log.inputs[at][..log.lengths[at]]).expect("a stone reaches only forty cells");
        }
    }
}
