//! Tic-tac-toe and every other m,n,k game: the first to have k in a row wins.

use std::sync::LazyLock;

use super::bits::Bits;
use super::grid::{self, Grid};
use super::pockets;
use crate::model::{
    Game, Heuristic, Move, Notation, NotationError, Outcome, Player, Playout, Random, Stateless, Style, Tactics, mix,
};
use crate::network::Evaluated;

const LONGEST_SIDE: usize = 15;
/// Cells from one row to the next. The spare column stops lines from wrapping round.
const STRIDE: usize = 16;
const DIRECTIONS: [isize; 4] = [1, STRIDE as isize - 1, STRIDE as isize, STRIDE as isize + 1];

static STONE_KEYS: LazyLock<[[u64; 256]; 2]> = LazyLock::new(|| {
    let mut random = Random::new(0x717ac);
    [(); 2].map(|()| std::array::from_fn(|_| random.word()))
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(u8);

impl Move for Cell {
    fn code(self) -> u16 {
        u16::from(self.0) + 1
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Cells([u64; 4]);

impl Cells {
    fn insert(&mut self, cell: usize) {
        self.0[cell / 64] |= 1 << (cell % 64);
    }

    /// Any number may be asked about: one off the board is never there.
    fn contains(&self, cell: isize) -> bool {
        self.0.get(cell as usize / 64).is_some_and(|word| word >> (cell % 64) & 1 == 1)
    }

    fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    fn iter(self) -> impl Iterator<Item = usize> {
        (0..4).flat_map(move |word| Bits(self.0[word]).map(move |bit| 64 * word + bit))
    }

    /// How many lines of `length` cells lie wholly in the set.
    fn lines(self, length: u8) -> i32 {
        let along = |step: isize| {
            let mut starts = self.0;
            for _ in 1..length {
                let above = [starts[1], starts[2], starts[3], 0];
                starts = std::array::from_fn(|word| starts[word] & (starts[word] >> step | above[word] << (64 - step)));
            }
            starts.iter().map(|word| word.count_ones() as i32).sum::<i32>()
        };
        DIRECTIONS.into_iter().map(along).sum()
    }

    /// The members that follow `cell` without a gap, up to `most`, forwards and backwards.
    fn runs(&self, cell: usize, step: isize, most: u8) -> usize {
        let run =
            |step: isize| (1..=most.into()).take_while(|n: &isize| self.contains(cell as isize + n * step)).count();
        run(step) + run(-step)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TicTacToe {
    stones: [Cells; 2],
    board: Cells,
    key: u64,
    width: u8,
    height: u8,
    /// The length of a winning line.
    length: u8,
    /// A longer line does not win.
    is_exact: bool,
    empty_cells: u8,
    mover: Player,
    winner: Option<Player>,
}

impl TicTacToe {
    fn put(&mut self, owner: Player, cell: usize) {
        self.stones[owner.index()].insert(cell);
        self.key ^= STONE_KEYS[owner.index()][cell];
        self.empty_cells -= 1;
    }

    /// The cells through which `player` may still make a line.
    fn open_to(&self, player: Player) -> Cells {
        self.board.without(self.stones[(!player).index()])
    }

    fn vacant(&self) -> Cells {
        self.open_to(Player::First).without(self.stones[0])
    }

    fn completes_line(&self, player: Player, cell: usize) -> bool {
        let stones = &self.stones[player.index()];
        let wins = |run| run == usize::from(self.length) || run > usize::from(self.length) && !self.is_exact;
        DIRECTIONS.iter().any(|&step| wins(stones.runs(cell, step, self.length) + 1))
    }

    fn grid(&self) -> Grid<char> {
        let width = usize::from(self.width);
        Grid::from_fn(width, self.height.into(), |cell| {
            let owns =
                |player: &Player| self.stones[player.index()].contains((cell / width * STRIDE + cell % width) as isize);
            Player::BOTH.into_iter().find(owns).map(grid::letter_of)
        })
    }
}

impl Game for TicTacToe {
    type Move = Cell;

    fn mover(&self) -> Player {
        self.mover
    }

    fn each_move(&self, visit: impl FnMut(Cell)) {
        if self.winner.is_none() {
            self.vacant().iter().map(|cell| Cell(cell as u8)).for_each(visit);
        }
    }

    fn decode(&self, code: u16) -> Option<Cell> {
        (self.winner.is_none() && self.vacant().contains(code as isize - 1)).then(|| Cell((code - 1) as u8))
    }

    fn play(&mut self, Cell(cell): Cell) {
        self.winner = self.completes_line(self.mover, cell.into()).then_some(self.mover);
        self.put(self.mover, cell.into());
        self.mover = !self.mover;
    }

    fn outcome(&self) -> Option<Outcome> {
        Outcome::of_contest(self.winner, self.mover, self.empty_cells == 0)
    }

    fn key(&self) -> u64 {
        if self.mover == Player::First { self.key } else { !self.key }
    }

    fn symmetric_key(&self) -> u64 {
        let (right, top) = (usize::from(self.width) - 1, usize::from(self.height) - 1);
        // Only a square board can be turned by a quarter.
        let mut keys = [0; 8];
        let keys = &mut keys[..if right == top { 8 } else { 4 }];
        for (stones, stone_keys) in self.stones.iter().zip(&*STONE_KEYS) {
            for cell in stones.iter() {
                for (image, key) in keys.iter_mut().enumerate() {
                    let column = if image & 1 == 0 { cell % STRIDE } else { right - cell % STRIDE };
                    let row = if image & 2 == 0 { cell / STRIDE } else { top - cell / STRIDE };
                    *key ^= stone_keys[if image < 4 { row * STRIDE + column } else { column * STRIDE + row }];
                }
            }
        }
        // A sum is the same in whatever order the images come.
        keys.iter().fold(self.key() ^ keys[0], |sum, &key| sum.wrapping_add(mix(key)))
    }
}

/// The lines still open to the mover, less those open to the opponent.
impl Heuristic for TicTacToe {
    fn heuristic(&self) -> i32 {
        self.open_to(self.mover).lines(self.length) - self.open_to(!self.mover).lines(self.length)
    }
}

impl Evaluated for TicTacToe {
    type Evaluator = Stateless;
}

impl Playout for TicTacToe {}

impl Tactics for TicTacToe {
    /// Long runs first, the mover's before the opponent's; then cells with room around them.
    fn promise(&self, Cell(cell): Cell) -> i32 {
        let along = |step| {
            let run = |cells: Cells| cells.runs(cell.into(), step, self.length - 1) as i32;
            let weight = |player: Player| {
                let run = run(self.stones[player.index()]);
                if run + 1 >= self.length.into() { 20_000 } else { 100 * run * run }
            };
            3 * weight(self.mover) + weight(!self.mover) + 20 * (run(self.board) + 2 - i32::from(self.length)).max(0)
        };
        DIRECTIONS.into_iter().map(along).sum()
    }
}

/// The board and its mover, and the length of a line.
fn read_stones(text: &str) -> Result<((Grid<Player>, Player), u8), NotationError> {
    let mut words = text.split_whitespace().peekable();
    let grid = Grid::parse_stones(words.next().ok_or(NotationError::Missing("a board"))?, LONGEST_SIDE)?;
    let mover = grid::take_mover(&mut words).unwrap_or_else(|| grid.implied_mover());
    let word = words.next().unwrap_or("3");
    let length = word.parse().ok().filter(|length| (1..=LONGEST_SIDE as u8).contains(length));
    let length = length.ok_or_else(|| NotationError::unexpected("x, o or a line length from 1 to 15", word))?;
    NotationError::expect_end(words)?;
    Ok(((grid, mover), length))
}

impl Notation for TicTacToe {
    const NAME: &'static str = "tictactoe";

    fn start(_: u64) -> Self {
        Self::parse("3/3/3", Style::default()).expect("the start position is valid")
    }

    fn parse(text: &str, style: Style) -> Result<Self, NotationError> {
        let ((grid, mover), length) = match style.pockets {
            Some(variant) => (pockets::parse(text, LONGEST_SIDE)?, variant.line),
            None => read_stones(text)?,
        };
        let is_exact = style.pockets.is_some_and(|variant| variant.is_exact);
        let (width, height) = (grid.width as u8, grid.height as u8);
        let key = mix(u64::from_le_bytes([width, height, length, 0, 0, 0, 0, 0]));
        let (stones, board, empty_cells) = (Default::default(), Cells::default(), width * height);
        let mut position =
            Self { stones, board, key, width, height, length, is_exact, empty_cells, mover, winner: None };
        let padded = |cell: usize| cell / grid.width * STRIDE + cell % grid.width;
        (0..grid.width * grid.height).for_each(|cell| position.board.insert(padded(cell)));
        grid.pieces().for_each(|(cell, owner)| position.put(owner, padded(cell)));
        let has_line =
            |owner: Player| position.stones[owner.index()].iter().any(|cell| position.completes_line(owner, cell));
        position.winner = grid::winner(Player::BOTH.map(has_line))?;
        Ok(position)
    }

    fn text(&self, style: Style) -> String {
        if style.pockets.is_some() {
            return pockets::text(&self.grid(), self.mover);
        }
        format!("{} {} {}", self.grid().text(), grid::letter_of(self.mover), self.length)
    }

    fn diagram(&self) -> String {
        self.grid().diagram(grid::LETTERS)
    }

    fn move_text(&self, Cell(cell): Cell, style: Style) -> String {
        let name = if style.pockets.is_some() { pockets::drop_text } else { grid::cell_name };
        name(cell.into(), STRIDE)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn there_are_5478_positions_and_765_up_to_symmetry() {
        let (mut keys, mut classes, mut waiting) = (HashSet::new(), HashSet::new(), vec![TicTacToe::start(0)]);
        while let Some(position) = waiting.pop() {
            if keys.insert(position.key()) {
                classes.insert(position.symmetric_key());
                position.each_move(|mv| waiting.push(position.after(mv)));
            }
        }
        assert_eq!((keys.len(), classes.len()), (5478, 765));
    }

    #[test]
    fn an_empty_board_has_every_line_open() {
        for (width, height, length) in [(3, 3, 3), (15, 15, 5), (7, 6, 4), (15, 2, 9), (1, 15, 15)] {
            let text = format!("{} x {length}", vec![width.to_string(); height as usize].join("/"));
            let (across, up) = ((width - length + 1i32).max(0), (height - length + 1i32).max(0));
            let board = TicTacToe::parse(&text, Style::default()).unwrap().board;
            assert_eq!(board.lines(length as u8), across * height + up * width + 2 * across * up);
        }
    }
}
