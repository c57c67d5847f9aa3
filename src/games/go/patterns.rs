//! Which 3×3 neighbourhoods make an empty point urgent: the hane, cut and edge shapes of Gelly,
//! Wang, Munos and Teytaud's MoGo (2006).

use std::sync::LazyLock;

use super::geometry::{Cell, Surroundings};
use crate::model::Player;

/// Three rows round the move, `*`. `X` and `O` are stones, `.` is empty, `#` is off the board and
/// `?` is anything; `x` is anything but `X`, and `o` anything but `O`.
const FOR_EITHER: [&str; 10] = [
    "XOX .*. ???", // a hane that encloses
    "XO. .*. ?.?", // a hane that cannot be cut
    "XO? X*. ?.?", // a turn round the head
    ".O. X*. ...", // a diagonal attachment
    "XO? O*o ?o?", // a cut with nothing to guard it
    "XO? O*X ???", // a cut that was peeped at
    "?X? O*O ooo", // a push between two stones
    "X.? O*? ###", // a chase along the edge
    "OX? X*O ###", // a cut at the edge
    "?X? x*O ###", // a block at the edge
];

/// The same, but only with `X` to move.
const FOR_X: [&str; 3] = [
    "XOO .*. ?.?", // a hane at the head of two
    "?XO ?*? ###", // a descent to the edge
    "?OX ?*o ###", // a hane at the edge
];

/// By [`Surroundings`], one bit for each player who should play there.
static URGENT: LazyLock<Box<[u8; 1 << 16]>> = LazyLock::new(|| {
    let mut table: Box<[u8; 1 << 16]> = bytemuck::zeroed_box();
    for x in Player::BOTH {
        for (shapes, players) in [(&FOR_EITHER[..], 0b11), (&FOR_X[..], 1 << x.index())] {
            for image in shapes.iter().flat_map(|shape| images(shape)) {
                codes(image, x).into_iter().for_each(|code| table[code] |= players);
            }
        }
    }
    table
});

/// A shape's ring in each of its rotations and reflections.
fn images(shape: &str) -> [[u8; 8]; 8] {
    std::array::from_fn(|symmetry| {
        let cells = [(0, 1), (2, 1), (1, 0), (1, 2), (0, 0), (2, 2), (0, 2), (2, 0)];
        cells.map(|(row, column)| {
            let flip = |place: usize, bit: usize| if symmetry & bit == 0 { place } else { 2 - place };
            let (row, column) = if symmetry & 4 == 0 { (row, column) } else { (column, row) };
            shape.as_bytes()[4 * flip(row, 1) + flip(column, 2)]
        })
    })
}

/// Every neighbourhood that fits an image.
fn codes(image: [u8; 8], x: Player) -> Vec<usize> {
    let fits = |symbol, cell| match symbol {
        b'X' => cell == Cell::of(x),
        b'O' => cell == Cell::of(!x),
        b'x' => cell != Cell::of(x),
        b'o' => cell != Cell::of(!x),
        b'.' => cell == Cell::Empty,
        b'#' => cell == Cell::Edge,
        _ => true,
    };
    image.into_iter().rfold(vec![0], |codes, symbol| {
        let cells = [Cell::Black, Cell::White, Cell::Empty, Cell::Edge].into_iter().filter(|&cell| fits(symbol, cell));
        cells.flat_map(|cell| codes.iter().map(move |code| code << 2 | cell as usize)).collect()
    })
}

impl Surroundings {
    #[inline(always)]
    pub fn is_urgent(self, player: Player) -> bool {
        URGENT[usize::from(self.0)] >> player.index() & 1 == 1
    }
}
