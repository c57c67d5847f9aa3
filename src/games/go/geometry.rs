//! The numbering of points, their contents, and their 3×3 neighbourhoods.

use crate::model::Player;

pub const LARGEST_SIZE: usize = 19;
/// The distance between rows. One spare column serves as the edge on both sides.
const STRIDE: usize = LARGEST_SIZE + 1;
/// Room for the largest board with an edge all round it.
pub const POINTS: usize = (LARGEST_SIZE + 2) * STRIDE + 1;

pub type Point = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Black,
    White,
    Empty,
    Edge,
}

impl Cell {
    #[inline(always)]
    pub fn of(player: Player) -> Self {
        if player == Player::First { Self::Black } else { Self::White }
    }

    #[inline(always)]
    pub fn is_stone(self) -> bool {
        matches!(self, Self::Black | Self::White)
    }

    pub fn owner(self) -> Option<Player> {
        Player::BOTH.into_iter().find(|&player| self == Self::of(player))
    }

    /// 1 for Black, -1 for White, and otherwise 0.
    #[inline(always)]
    pub fn sign(self) -> i32 {
        i32::from(self == Self::Black) - i32::from(self == Self::White)
    }
}

/// The column and the row count from 0 at the bottom left.
#[inline(always)]
pub fn point_at(column: usize, row: usize) -> Point {
    (row + 1) * STRIDE + column + 1
}

#[inline(always)]
pub fn column_and_row(point: Point) -> (usize, usize) {
    (point % STRIDE - 1, point / STRIDE - 1)
}

#[inline(always)]
pub fn neighbours(point: Point) -> [Point; 4] {
    [point - STRIDE, point + STRIDE, point - 1, point + 1]
}

/// The eight points round a point: the neighbours and then the diagonals, in opposite pairs.
#[inline(always)]
pub fn ring(point: Point) -> [Point; 8] {
    let [below, above, left, right] = neighbours(point);
    [below, above, left, right, below - 1, above + 1, below + 1, above - 1]
}

/// A point's 3×3 pattern: the cells of its [`ring`], two bits each from the lowest. Most tests in a playout need
/// nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Surroundings(pub u16);

/// For any four cells packed into a byte, the number of each kind.
static CELL_COUNTS: [[u8; 4]; 256] = {
    let mut census = [[0; 4]; 256];
    let mut index = 0;
    while index < 4 * 256 {
        let (cells, place) = (index / 4, index % 4);
        census[cells][cells >> (2 * place) & 3] += 1;
        index += 1;
    }
    census
};

impl Surroundings {
    pub const ALL_EDGE: Self = Self(u16::MAX);

    /// Counts the cells of one kind among the four neighbours.
    #[inline(always)]
    pub fn beside(self, cell: Cell) -> u8 {
        CELL_COUNTS[usize::from(self.0 & 0xff)][cell as usize]
    }

    /// Counts the cells of one kind among the four diagonals.
    #[inline(always)]
    pub fn diagonal(self, cell: Cell) -> u8 {
        CELL_COUNTS[usize::from(self.0 >> 8)][cell as usize]
    }

    #[inline(always)]
    pub fn all(self, cell: Cell) -> u8 {
        self.beside(cell) + self.diagonal(cell)
    }

    /// Swaps the colours if need be, so that `player`'s stones are Black's.
    #[inline(always)]
    pub fn seen_by(self, player: Player) -> Self {
        Self(self.0 ^ ((!self.0 >> 1 & 0x5555) * player.index() as u16))
    }

    /// Whether `player` surrounds the point, with too few enemy diagonals to make it a false eye.
    #[inline(always)]
    pub fn is_eye(self, player: Player) -> bool {
        let edges = self.beside(Cell::Edge);
        self.beside(Cell::of(player)) + edges == 4 && self.diagonal(Cell::of(!player)) + edges.min(1) < 2
    }
}
