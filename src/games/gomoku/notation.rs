//! Boards and moves as text, which are those of tic-tac-toe, and how games are set up and adjudicated.

use super::cells::LONGEST_SIDE;
use super::{Cell, Gomoku};
use crate::games::grid::{self, Grid};
use crate::games::pockets;
use crate::model::resources::{Flag, Resources};
use crate::model::{Game, Notation, NotationError, Player, Style};
use crate::records::suite::Reader;
use crate::records::{BoardSetup, Refereed};

const LINE: usize = 5;
const USUAL_SIDE: usize = 15;

impl Gomoku {
    /// Under these rules a line of more than five does not win.
    pub const STANDARD: Style = Style { option: Style::RULES_OPTION, value: "standard", default: "freestyle" };

    fn on(grid: &Grid<Player>, mover: Player, style: Style) -> Result<Self, NotationError> {
        if grid.width.min(grid.height) < LINE {
            return Err(NotationError::impossible(format!("a board for gomoku has at least {LINE} cells a side")));
        }
        Self::new(grid, mover, Self::is_exact_in(style))
    }

    fn is_exact_in(style: Style) -> bool {
        style == Self::STANDARD || style == pockets::GOMOKU
    }

    fn letters(&self) -> Grid<char> {
        self.grid().map(grid::letter_of)
    }
}

/// Gomoku also reads the notation of Cute Chess's variants, which belong to tic-tac-toe, because it searches for that game.
impl Notation for Gomoku {
    const NAME: &'static str = "gomoku";
    const STYLES: &'static [Style] = &[Self::STANDARD];
    const FLAGS: &'static [Flag] = &[Flag::RULES];

    fn start(seed: u64) -> Self {
        Self::styled_start(seed, Style::PLAIN)
    }

    fn styled_start(_: u64, style: Style) -> Self {
        Self::on(&Grid::from_fn(USUAL_SIDE, USUAL_SIDE, |_| None), Player::First, style).expect("the board is valid")
    }

    fn configure(&mut self, style: Style, _: &Resources) {
        if self.is_exact != Self::is_exact_in(style) {
            // Both players may have a line under the other rules, and the game is then over as it is.
            Self::on(&self.grid(), self.mover, style).into_iter().for_each(|position| *self = position);
        }
    }

    fn parse(text: &str, style: Style) -> Result<Self, NotationError> {
        let (grid, mover) = match style {
            pockets::GOMOKU | pockets::FREESTYLE => pockets::parse(text, LONGEST_SIDE)?,
            _ => match grid::parse_line_game(text, LONGEST_SIDE)? {
                (grid, mover, None | Some("5")) => (grid, mover),
                (.., Some(word)) => return Err(NotationError::unexpected("x, o or the line length 5", word)),
            },
        };
        Self::on(&grid, mover, style)
    }

    fn text(&self, _: Style) -> String {
        format!("{} {} {LINE}", self.letters().text(), grid::letter_of(self.mover))
    }

    fn diagram(&self) -> String {
        self.letters().diagram(grid::LETTERS)
    }

    fn move_text(&self, cell: Cell, style: Style) -> String {
        let name = if style.option == Style::VARIANT_OPTION { pockets::drop_text } else { grid::cell_name };
        name(cell.index(), LONGEST_SIDE)
    }

    fn parse_move(&self, word: &str, style: Style) -> Result<Cell, NotationError> {
        let name = word.rsplit('@').next().unwrap_or(word);
        let found = grid::find_cell(name, grid::LETTERS, (self.width.into(), self.height.into())).and_then(Result::ok);
        let cell = found.and_then(|(column, row)| self.decode((row * LONGEST_SIDE + column + 1) as u16));
        cell.filter(|&cell| self.move_text(cell, style).eq_ignore_ascii_case(word))
            .ok_or_else(|| NotationError::IllegalMove(word.into()))
    }
}

impl Refereed for Gomoku {
    const READ: Reader = super::suite::read_file;

    const OPENING_PLIES: usize = 4;
    const DECISIVE_SCORE: Option<i32> = Some(2000);
    const DRAWN_SCORE: Option<i32> = Some(20);
    const REVIEW_SCALE: f32 = 400.0;

    fn set_up_board(board: BoardSetup, style: Style) -> Result<Self, NotationError> {
        match board.only_size(Self::NAME)?.unwrap_or(USUAL_SIDE) {
            size @ LINE..=LONGEST_SIDE => Self::on(&Grid::from_fn(size, size, |_| None), Player::First, style),
            size => Err(NotationError::unexpected("a size from 5 to 20", size)),
        }
    }
}
