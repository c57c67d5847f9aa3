//! Crésus: `x` takes a pile of coins in the marker's row, `o` one in its column, and the marker
//! moves there. The richer player wins when the mover has nothing to take.
//!
//! The game's own rules are lost; these are a reconstruction after Maxit.

use super::grid::{self, LETTERS};
use crate::model::presentation::{Palette, Sketch, Tile};
use crate::model::{
    Depth, Game, Mcts, Move, Notation, NotationError, Outcome, Player, Presented, Random, Stateless, Style, Tactics,
    mix,
};
use crate::records::Refereed;
use crate::solver::Solver;

const LONGEST_SIDE: usize = 9;
const DEALT_SIDE: usize = 7;
const LARGEST_PILE: u8 = 99;
const LARGEST_PURSE: i32 = 9999;

/// A move is the cell whose pile is taken, counted from the bottom left with [`LONGEST_SIDE`] cells to a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(u8);

impl Move for Cell {
    fn code(self) -> u16 {
        u16::from(self.0) + 1
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cresus {
    /// The coins in each cell, or 0 where there is no pile.
    piles: [u8; LONGEST_SIDE * LONGEST_SIDE],
    piles_key: u64,
    width: usize,
    height: usize,
    marker: usize,
    purses: [i32; 2],
    mover: Player,
}

fn pile_key(cell: usize, coins: u8) -> u64 {
    mix((cell << 8) as u64 | u64::from(coins))
}

impl Cresus {
    fn empty(width: usize, height: usize, marker: usize) -> Self {
        Self { piles: [0; _], piles_key: 0, width, height, marker, purses: [0; 2], mover: Player::First }
    }

    fn put(&mut self, cell: usize, coins: u8) {
        self.piles[cell] = coins;
        self.piles_key ^= pile_key(cell, coins);
    }

    fn reachable(&self) -> impl Iterator<Item = usize> {
        let column = self.marker % LONGEST_SIDE;
        let (first, step, count) = match self.mover {
            Player::First => (self.marker - column, 1, self.width),
            Player::Second => (column, LONGEST_SIDE, self.height),
        };
        (0..count).map(move |index| first + index * step).filter(|&cell| self.piles[cell] > 0)
    }

    fn cell_text(&self, cell: usize) -> String {
        match self.piles[cell] {
            0 if cell == self.marker => "*".into(),
            0 => ".".into(),
            coins => coins.to_string(),
        }
    }

    /// The cells of each row as text, from the top.
    fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        (0..self.height)
            .rev()
            .map(move |row| (0..self.width).map(|column| self.cell_text(row * LONGEST_SIDE + column)).collect())
    }

    fn parse_board(text: &str) -> Result<Self, NotationError> {
        let rows: Vec<Vec<&str>> = text.rsplit('/').map(|row| row.split(',').collect()).collect();
        let (width, height) = (rows[0].len(), rows.len());
        if width.max(height) > LONGEST_SIDE || rows.iter().any(|row| row.len() != width) {
            return Err(NotationError::unexpected("up to 9 equal rows of up to 9 cells", text));
        }
        let (mut position, mut markers) = (Self::empty(width, height, 0), 0);
        for (index, word) in rows.concat().into_iter().enumerate() {
            let cell = index / width * LONGEST_SIDE + index % width;
            match (word, word.parse()) {
                (".", _) => {}
                ("*", _) => (position.marker, markers) = (cell, markers + 1),
                (_, Ok(coins @ 1..=LARGEST_PILE)) => position.put(cell, coins),
                _ => return Err(NotationError::unexpected("a pile from 1 to 99, . or *", word)),
            }
        }
        if markers != 1 {
            return Err(NotationError::impossible(format!("it has {markers} markers (*), not one")));
        }
        Ok(position)
    }
}

impl Game for Cresus {
    type Move = Cell;

    const ENDS_IN_MARGIN: bool = true;

    fn mover(&self) -> Player {
        self.mover
    }

    fn each_move(&self, visit: impl FnMut(Cell)) {
        self.reachable().map(|cell| Cell(cell as u8)).for_each(visit);
    }

    fn play(&mut self, Cell(cell): Cell) {
        self.marker = cell.into();
        let coins = std::mem::take(&mut self.piles[self.marker]);
        self.piles_key ^= pile_key(self.marker, coins);
        self.purses[self.mover.index()] += i32::from(coins);
        self.mover = !self.mover;
    }

    fn outcome(&self) -> Option<Outcome> {
        self.reachable().next().is_none().then(|| Outcome::Margin(self.heuristic()))
    }

    fn key(&self) -> u64 {
        self.piles_key ^ mix((self.heuristic() as u64) << 32 | 1 << 24 | (2 * self.marker + self.mover.index()) as u64)
    }
}

impl Tactics for Cresus {
    type Evaluator = Stateless;

    const BENCH_DEPTH: Depth = 13;
    /// Each seed deals a different board, so `compare` needs no random plies.
    const COMPARISON: (Depth, u16) = (14, 0);

    fn heuristic(&self) -> i32 {
        self.purses[self.mover.index()] - self.purses[(!self.mover).index()]
    }

    /// Tries piles of over 50 coins first. The order is crude on purpose, as in the experiment that `compare` repeats.
    fn move_score(&self, Cell(cell): Cell) -> i32 {
        4096 * i32::from(self.piles[usize::from(cell)] > LARGEST_PILE.div_ceil(2))
    }
}

impl Solver for Cresus {}
impl Mcts for Cresus {}

impl Notation for Cresus {
    const NAME: &'static str = "cresus";

    fn start(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let centre = DEALT_SIDE / 2 * (LONGEST_SIDE + 1);
        let mut position = Self::empty(DEALT_SIDE, DEALT_SIDE, centre);
        for cell in (0..DEALT_SIDE * LONGEST_SIDE).filter(|&cell| cell % LONGEST_SIDE < DEALT_SIDE && cell != centre) {
            position.put(cell, 1 + random.below(LARGEST_PILE.into()) as u8);
        }
        position
    }

    fn parse(text: &str, _: Style) -> Result<Self, NotationError> {
        // Spaces around the board's separators are not the spaces between fields.
        let joined = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let joined = joined.replace(", ", ",").replace(" ,", ",").replace("/ ", "/").replace(" /", "/");
        let mut words = joined.split_whitespace().peekable();
        let mut position = Self::parse_board(words.next().ok_or(NotationError::Missing("a board"))?)?;
        position.mover = grid::take_mover(&mut words).unwrap_or(Player::First);
        if words.peek().is_some() {
            for purse in &mut position.purses {
                let word = words.next().ok_or(NotationError::Missing("the second purse"))?;
                let coins = word.parse().ok().filter(|coins| (0..=LARGEST_PURSE).contains(coins));
                *purse = coins.ok_or_else(|| NotationError::unexpected("a purse from 0 to 9999", word))?;
            }
        }
        NotationError::expect_end(words)?;
        Ok(position)
    }

    fn text(&self, _: Style) -> String {
        let board = self.rows().map(|row| row.join(",")).collect::<Vec<_>>().join("/");
        format!("{board} {} {} {}", grid::letter_of(self.mover), self.purses[0], self.purses[1])
    }

    fn diagram(&self) -> String {
        let line = |label: String, cells: Vec<String>| {
            cells.iter().fold(format!("{label:>2} "), |line, cell| format!("{line}{cell:>3}")) + "\n"
        };
        let rows = self.rows().zip((1..=self.height).rev()).map(|(cells, number)| line(number.to_string(), cells));
        let columns = line(String::new(), LETTERS.chars().take(self.width).map(String::from).collect());
        format!("{}{columns}x has {}, o has {}", rows.collect::<String>(), self.purses[0], self.purses[1])
    }

    fn move_text(&self, Cell(cell): Cell, _: Style) -> String {
        grid::cell_name(cell.into(), LONGEST_SIDE)
    }
}

impl Refereed for Cresus {
    const LEAD_UNIT: &'static str = "coin";
}

impl Presented for Cresus {
    const INSTRUCTIONS: &'static str = "x takes a pile in the row of the marker (*), and o one in its column. \
        The richer wins when the mover has none to take. Write a cell, such as b4.";

    /// The piles that the mover could take are drawn in the mover's colour.
    fn sketch(&self, last: Option<Cell>) -> Option<Sketch> {
        Some(Sketch::new((self.width, self.height), LETTERS, Palette::PAPER, &|column, row| {
            let cell = row * LONGEST_SIDE + column;
            let owner = self.reachable().any(|pile| pile == cell).then_some(self.mover);
            let square = Tile::new(self.cell_text(cell), self.cell_text(cell), owner);
            Tile { is_dark: owner.is_some(), is_marked: last == Some(Cell(cell as u8)), ..square }
        }))
    }

    fn caption(&self) -> Option<String> {
        Some(format!("x has {}, o has {}.", self.purses[0], self.purses[1]))
    }

    fn objection(&self, word: &str) -> Option<String> {
        Some(match grid::find_cell(word, LETTERS, (self.width, self.height))? {
            Ok((column, row)) if self.piles[row * LONGEST_SIDE + column] == 0 => "there is no pile there".into(),
            Ok(_) => format!("that pile is not in the marker's {}", ["row", "column"][self.mover.index()]),
            Err(cause) => cause,
        })
    }
}
