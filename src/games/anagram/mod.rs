//! Anagram grids: crosswords in which each clue is its answer's letters, scrambled.

mod filler;
mod slots;
pub mod suite;
mod words;

use std::error::Error;
use std::sync::Arc;

use crate::model::puzzle::split_rows;
use crate::model::resources::{Flag, GameOption, Loaded};
use crate::model::{Full, NotationError, Puzzle, Resources};
use filler::Filler;
use slots::{BLOCK, OPEN, Slot};
use words::{WordList, fold};

#[derive(Clone, Default)]
pub struct Anagram {
    width: usize,
    cells: Vec<char>,
    /// The across slots and then the down slots, which is the order of the moves.
    slots: Arc<[Slot]>,
    /// For each move, the cells that it filled.
    filled: Vec<Vec<usize>>,
    /// The list that `WordList` has loaded, or `None` for the system's list.
    list: Option<Arc<WordList>>,
}

fn load_words(path: &str, loaded: &mut Loaded) -> Result<(), Box<dyn Error>> {
    *loaded = if path.is_empty() { None } else { Some(Arc::new(WordList::load(path.as_ref())?)) };
    Ok(())
}

impl Anagram {
    fn list(&self) -> Result<Arc<WordList>, String> {
        self.list.clone().map_or_else(WordList::system, Ok)
    }

    fn open_slots(&self) -> &[Slot] {
        &self.slots[self.filled.len()..]
    }

    fn pattern(&self, slot: &Slot) -> Vec<Option<char>> {
        slot.cells.iter().map(|&cell| Some(self.cells[cell]).filter(|&letter| letter != OPEN)).collect()
    }

    fn clues(&self, is_across: bool) -> String {
        let clue = |slot: &Slot| slot.clue.as_ref().map_or("?".into(), String::from_iter);
        let clues: Vec<_> = self.slots.iter().filter(|slot| slot.is_across == is_across).map(clue).collect();
        if clues.is_empty() { "-".into() } else { clues.join(",") }
    }
}

impl Puzzle for Anagram {
    const NAME: &'static str = "anagram";
    /// Its answers are words in both English and French.
    const EXAMPLE: &'static str = "...../.###./.###./.###./..... clepa,ropts snalp,taxec";
    const OPTIONS: &'static [GameOption] = &[GameOption { name: "WordList", load: load_words }];
    const FLAGS: &'static [Flag] = &[Flag {
        name: "word-list",
        aliases: &["wordlist"],
        value: Some("FILE"),
        help: "Words for anagram grids, one a line [default: the system's]",
        option: Some("WordList"),
    }];

    type Move = String;
    type State = Filler;

    fn parse(text: &str) -> Result<Self, NotationError> {
        let text = String::from_iter(fold(text)).split(',').map(str::trim).collect::<Vec<_>>().join(",");
        let mut words = text.split_whitespace();
        let (rows, width) = split_rows(words.next().ok_or(NotationError::Missing("a grid"))?)?;
        let cells: Vec<_> = rows.concat().chars().collect();
        if let Some(cell) = cells.iter().find(|&&cell| cell != OPEN && cell != BLOCK && !cell.is_alphabetic()) {
            return Err(NotationError::unexpected("a letter, . or #", cell));
        }
        let across = words.next().ok_or(NotationError::Missing("the across clues"))?;
        let down = words.next().ok_or(NotationError::Missing("the down clues (- if there are none)"))?;
        NotationError::expect_end(words)?;
        let slots = slots::find(&cells, width, across, down)?.into();
        Ok(Self { width, cells, slots, filled: Vec::new(), list: None })
    }

    fn text(&self) -> String {
        let rows: Vec<_> = self.cells.chunks(self.width).map(String::from_iter).collect();
        format!("{} {} {}", rows.join("/"), self.clues(true), self.clues(false))
    }

    fn diagram(&self) -> String {
        let spaced = |row: &[char]| row.iter().flat_map(|&cell| [' ', cell]).skip(1).collect::<String>();
        self.cells.chunks(self.width).map(spaced).collect::<Vec<_>>().join("\n")
    }

    fn is_solved(&self) -> bool {
        self.open_slots().is_empty()
    }

    fn moves(&self) -> Vec<String> {
        let (Some(slot), Ok(list)) = (self.open_slots().first(), self.list()) else { return Vec::new() };
        let words = list.matching(&self.pattern(slot), slot.clue.as_deref()).into_iter();
        let mut moves: Vec<_> = words.map(|word| String::from_iter(list.spelling(word, slot.cells.len()))).collect();
        moves.sort_unstable();
        moves
    }

    fn parse_move(&self, word: &str) -> Option<String> {
        let (slot, list, word) = (self.open_slots().first()?, self.list().ok()?, fold(word));
        let clue = slot.clue.as_deref().or(Some(&word)).filter(|clue| clue.len() == slot.cells.len())?;
        let is_legal =
            list.matching(&self.pattern(slot), Some(clue)).iter().any(|&fit| list.spelling(fit, clue.len()) == word);
        is_legal.then(|| String::from_iter(word))
    }

    fn play(&mut self, word: &String) {
        let mut filled = Vec::new();
        for (&cell, letter) in self.slots[self.filled.len()].cells.iter().zip(word.chars()) {
            if std::mem::replace(&mut self.cells[cell], letter) == OPEN {
                filled.push(cell);
            }
        }
        self.filled.push(filled);
    }

    fn undo(&mut self) -> bool {
        self.filled.pop().map(|filled| filled.into_iter().for_each(|cell| self.cells[cell] = OPEN)).is_some()
    }

    fn use_resources(&mut self, resources: &Resources) {
        self.list = resources.get();
    }

    fn check_resources(&self) -> Result<(), String> {
        self.list().map(drop)
    }

    fn resource_note(&self) -> Option<String> {
        self.list().ok().map(|list| list.description())
    }

    fn puzzle(&self, _: usize) -> Result<Filler, Full> {
        Ok(Filler::new(self.clone(), self.list().unwrap_or_default()))
    }
}
