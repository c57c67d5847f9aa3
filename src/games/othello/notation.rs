//! The 64-letter board of endgame suites, and moves like `f5`. Row 1 is at the top.

use super::{Board, Othello, Placement};
use crate::games::bits::bit;
use crate::games::grid;
use crate::model::{Game, Notation, NotationError, Player, Style};

/// Accepts the letters that other programs write too.
fn owner(letter: char) -> Result<Option<Player>, NotationError> {
    match letter.to_ascii_uppercase() {
        'X' | '*' | 'B' => Ok(Some(Player::First)),
        'O' | 'W' => Ok(Some(Player::Second)),
        '-' | '.' => Ok(None),
        _ => Err(NotationError::unexpected("X, O or -", letter)),
    }
}

fn letter(player: Player) -> char {
    grid::letter_of(player).to_ascii_uppercase()
}

impl Othello {
    fn from_discs(discs: [u64; 2], mover: Player) -> Self {
        Self::new(Board { own: discs[mover.index()], other: discs[(!mover).index()] }, mover)
    }

    fn letter_at(&self, square: usize) -> char {
        self.owner(square).map_or('-', letter)
    }
}

impl Notation for Othello {
    const NAME: &'static str = "othello";

    fn start(_: u64) -> Self {
        Self::from_discs([bit(28) | bit(35), bit(27) | bit(36)], Player::First)
    }

    fn parse(text: &str, _: Style) -> Result<Self, NotationError> {
        let mut letters = text.trim_end_matches(';').chars().filter(|&c| !c.is_whitespace() && c != '/');
        let mut discs = [0u64; 2];
        for square in 0..64 {
            let letter = letters.next().ok_or_else(|| NotationError::unexpected("64 squares", text))?;
            if let Some(owner) = owner(letter)? {
                discs[owner.index()] |= bit(square);
            }
        }
        let rest: String = letters.collect();
        // With no side given, each disc is taken to stand for one move.
        let by_parity = Player::BOTH[(discs[0] | discs[1]).count_ones() as usize % 2];
        let named = || owner(rest.parse().ok()?).ok()?;
        // A board one square short would otherwise swallow the side to move.
        let ends_in_side =
            text.split_whitespace().skip(1).last().is_some_and(|word| word.trim_end_matches(';').len() == 1);
        match named() {
            Some(mover) => Ok(Self::from_discs(discs, mover)),
            None if rest.is_empty() && !ends_in_side => Ok(Self::from_discs(discs, by_parity)),
            None => Err(NotationError::unexpected("64 squares, then X or O", text)),
        }
    }

    fn text(&self, _: Style) -> String {
        (0..64).map(|square| self.letter_at(square)).chain([' ', letter(self.mover)]).collect()
    }

    fn diagram(&self) -> String {
        let row = |row: usize| {
            let squares: String = (0..8).flat_map(|file| [' ', self.letter_at(8 * row + file)]).collect();
            format!("\n{:2} {squares}", row + 1)
        };
        "    a b c d e f g h".to_owned() + &(0..8).map(row).collect::<String>()
    }

    fn move_text(&self, mv: Placement, _: Style) -> String {
        if mv == Placement::PASS { "pass".into() } else { grid::cell_name(mv.0.into(), 8) }
    }

    fn split_moves(word: &str) -> Vec<&str> {
        let (mut moves, mut rest) = (Vec::new(), word);
        while !rest.is_empty() {
            let length = match rest.as_bytes() {
                [_, b'1'..=b'8', ..] => 2,
                _ if rest.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("pass")) => 4,
                _ => return vec![word],
            };
            let (mv, after) = rest.split_at(length);
            moves.push(mv);
            rest = after;
        }
        moves
    }

    fn implied_move(&self) -> Option<Placement> {
        self.must_pass().then_some(Placement::PASS)
    }

    fn with_mover(&self, mover: Player) -> Option<Self> {
        (mover != self.mover).then(|| self.after(Placement::PASS))
    }
}
