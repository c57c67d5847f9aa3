//! The typed side of opening books: which moves a record adds to a book, and which move a book gives.

use super::book::{Book, BookEntry};
use super::playable::Playable;
use crate::model::{Random, Style, best_first};
use crate::records::sgf::COLOURS;
use crate::records::{GameRecord, RecordedMove, find};

/// The annotation glyphs of `?` and `??`, with which a repertoire shows a move that is not to be played.
const BAD_MARKS: [u8; 2] = [2, 4];

/// Adds an entry of weight 1 for each move in the first `plies` of a record and of its variations.
pub fn count<G: Playable>(record: &GameRecord, plies: usize, book: &mut Book) {
    let (start, style) = (record.start.as_deref(), record.style);
    if let Ok(start) = start.map_or_else(|| Ok(G::styled_start(0, style)), |text| G::parse(text, style)) {
        Counter { book, style }.line(&record.moves, &start, plies, true);
    }
}

struct Counter<'a> {
    book: &'a mut Book,
    style: Style,
}

impl Counter<'_> {
    /// Nothing has checked the moves of a variation, so the line simply ends at one that cannot be played.
    fn line<G: Playable>(&mut self, line: &[RecordedMove], start: &G, mut plies: usize, is_main: bool) -> Option<()> {
        // A position can be large and variations nest deeply, so the position is kept off the stack.
        let mut position = Box::new(start.clone());
        for recorded in line {
            let remaining = plies.checked_sub(1)?;
            for variation in &recorded.variations {
                self.line(variation, &*position, plies, false);
            }
            if let Some(text) = &recorded.position {
                *position = G::parse(text, self.style).ok()?;
            }
            let mv = match (recorded.is_verbatim, is_main) {
                (false, _) => position.parse_move(&recorded.text, self.style).ok()?,
                (true, true) => continue,
                (true, false) => self.read(recorded, &*position)?,
            };
            if !recorded.marks.iter().any(|mark| BAD_MARKS.contains(mark)) {
                self.book.entries.push(BookEntry { key: position.book_key(0), code: G::book_code(mv), weight: 1 });
            }
            position.play(mv);
            plies = remaining;
        }
        Some(())
    }

    /// Reads a move that is still in the file's spelling. SGF keeps it among the node's properties.
    fn read<G: Playable>(&self, recorded: &RecordedMove, position: &G) -> Option<G::Move> {
        match find(&recorded.properties, COLOURS[position.mover().index()]) {
            Some(value) => position.moves().into_iter().find(|&mv| position.record_move(mv, self.style) == value),
            None => position.parse_familiar(&recorded.text).ok(),
        }
    }
}

/// The book's moves among the `legal` ones, each with its weight and the heaviest first.
pub fn candidates<G: Playable>(book: &Book, position: &G, legal: &[G::Move]) -> Vec<(G::Move, u64)> {
    let mut images = (0..G::BOOK_IMAGES).map(|image| (image, book.find(position.book_key(image))));
    let (image, entries) = images.find(|(_, entries)| !entries.is_empty()).unwrap_or_default();
    let mut moves: Vec<(G::Move, u64)> = Vec::new();
    for entry in entries.iter().filter(|entry| entry.weight > 0) {
        let Some(mv) = position.book_move(entry.code, image).filter(|mv| legal.contains(mv)) else { continue };
        match moves.iter_mut().find(|(known, _)| *known == mv) {
            Some((_, weight)) => *weight += u64::from(entry.weight),
            None => moves.push((mv, entry.weight.into())),
        }
    }
    best_first(&mut moves, |&(_, weight)| i32::try_from(weight).unwrap_or(i32::MAX));
    moves
}

/// Draws a move with a chance that is proportional to its weight.
pub fn draw<M: Copy>(candidates: &[(M, u64)], mut random: Random) -> Option<M> {
    let mut ticket = random.word().checked_rem(candidates.iter().map(|(_, weight)| weight).sum())?;
    let is_drawn = |(_, weight): &&(M, u64)| ticket.checked_sub(*weight).map(|rest| ticket = rest).is_none();
    candidates.iter().find(is_drawn).map(|&(mv, _)| mv)
}
