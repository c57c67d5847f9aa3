//! A board's shape as bit masks. Cells go up each column in turn, with a spare bit on top that
//! keeps lines from wrapping round and catches the carry of a full column.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    pub width: u32,
    pub height: u32,
    pub bottom: u64,
    pub cells: u64,
}

impl Geometry {
    pub const STANDARD: Self = Self::new(7, 6);

    /// `width * (height + 1)` must be at most 64.
    pub const fn new(width: u32, height: u32) -> Self {
        let (mut bottom, mut column) = (0, 0);
        while column < width {
            bottom |= 1 << (column * (height + 1));
            column += 1;
        }
        Self { width, height, bottom, cells: (bottom << height) - bottom }
    }

    #[inline(always)]
    pub const fn size(self) -> u32 {
        self.width * self.height
    }

    #[inline(always)]
    pub fn column(self, column: u32) -> u64 {
        ((1 << self.height) - 1) << (column * (self.height + 1))
    }

    #[inline(always)]
    pub fn column_of(self, cell: u64) -> u32 {
        cell.trailing_zeros() / (self.height + 1)
    }

    /// Where a disc would land in each column.
    #[inline(always)]
    pub fn playable(self, filled: u64) -> u64 {
        (filled + self.bottom) & self.cells
    }

    /// In each column, the lowest of `cells` and all above it.
    #[inline(always)]
    pub fn and_above(self, cells: u64) -> u64 {
        (((self.bottom << self.height) - cells) | cells) & self.cells
    }

    /// The shift from one cell to the next: upwards, sideways and along both diagonals.
    #[inline(always)]
    fn steps(self) -> [u32; 4] {
        [1, self.height + 1, self.height, self.height + 2]
    }

    /// For each direction, the first cells of the fours that lie wholly in `cells`.
    #[inline(always)]
    pub fn fours(self, cells: u64) -> [u64; 4] {
        #[inline(always)]
        fn along(cells: u64, step: u32) -> u64 {
            let pairs = cells & cells.unbounded_shr(step);
            pairs & pairs.unbounded_shr(2 * step)
        }
        let [up, across, falling, rising] = self.steps();
        [along(cells, up), along(cells, across), along(cells, falling), along(cells, rising)]
    }

    #[inline(always)]
    pub fn has_four(self, cells: u64) -> bool {
        let [up, across, falling, rising] = self.fours(cells);
        up | across | falling | rising != 0
    }

    /// The empty cells that would give `discs` a four.
    #[inline(always)]
    pub fn threats(self, discs: u64, filled: u64) -> u64 {
        let mut threats = discs << 1 & discs << 2 & discs << 3;
        for &step in &self.steps()[1..] {
            let (before, after) = (discs.unbounded_shl(step), discs.unbounded_shr(step));
            threats |= before & discs.unbounded_shl(2 * step) & (after | discs.unbounded_shl(3 * step));
            threats |= after & discs.unbounded_shr(2 * step) & (before | discs.unbounded_shr(3 * step));
        }
        threats & self.cells & !filled
    }

    /// The top row and every second one below it.
    #[inline(always)]
    pub fn rows_like_top(self) -> u64 {
        self.bottom * (0xaaaa_aaaa_aaaa_aaaa >> (64 - self.height))
    }

    #[inline(always)]
    pub fn mirrored(self, cells: u64) -> u64 {
        let stride = self.height + 1;
        let mut mirrored = 0;
        for column in 0..self.width {
            mirrored |= (cells >> (column * stride) & self.column(0)) << ((self.width - 1 - column) * stride);
        }
        mirrored
    }
}

/// Evaluates an expression with `$name` bound to a geometry. The standard one is a constant there,
/// so that other sizes cost it nothing.
macro_rules! specialised {
    ($name:ident = $geometry:expr => $body:expr) => {
        if ($geometry.width, $geometry.height) == (Geometry::STANDARD.width, Geometry::STANDARD.height) {
            let $name = Geometry::STANDARD;
            $body
        } else {
            let $name = $geometry;
            $body
        }
    };
}
pub(super) use specialised;
