//! Boards as the page takes them. `assets/data.js` describes the fields.

use serde_json::{Value, json};

use crate::engine::Position;
use crate::model::presentation::{Colour, Scene, Sketch, Tile};
use crate::model::{NotationError, Player};
use crate::records::notes::MAX_LINE_PLIES;

/// The brightness of each step of a [`Colour`], a little softer at both ends than a terminal's.
const LEVELS: [u8; 6] = [0x2a, 0x50, 0x80, 0xb4, 0xd8, 0xf2];

/// A position, and the kind of tile on each of its cells, row by row from the top.
#[derive(Clone)]
pub struct Cursor {
    pub position: Position,
    cells: Vec<usize>,
}

impl Cursor {
    pub fn new(position: Position) -> Self {
        Self { position, cells: Vec::new() }
    }
}

/// The kinds of tile that have been seen in one game: a glyph, its owner, and whether its square is dark.
#[derive(Default)]
pub struct Tiles(Vec<(String, Option<usize>, bool)>);

impl Tiles {
    pub fn list(&self) -> Value {
        self.0.iter().map(|(glyph, owner, dark)| json!({"glyph": glyph, "owner": owner, "dark": dark})).collect()
    }

    fn kind_of(&mut self, tile: &Tile) -> usize {
        let kind = (tile.glyph.trim_end_matches('\u{fe0e}'), tile.owner.map(Player::index), tile.is_dark);
        self.0.iter().position(|(glyph, owner, dark)| (glyph.as_str(), *owner, *dark) == kind).unwrap_or_else(|| {
            self.0.push((kind.0.into(), kind.1, kind.2));
            self.0.len() - 1
        })
    }

    /// The board at the cursor, as the cells that have changed since the cursor's last frame.
    pub fn frame(&mut self, cursor: &mut Cursor) -> Value {
        let Scene { sketch, diagram, caption, ending, .. } = cursor.position.seen_by(Player::First);
        let mut frame = json!({"caption": caption, "ending": ending});
        let Some(sketch) = sketch else {
            frame["diagram"] = diagram.into();
            return frame;
        };
        let cells: Vec<_> = tiles(&sketch).map(|(_, tile)| self.kind_of(tile)).collect();
        let changed = cells.iter().enumerate().filter(|&(cell, kind)| cursor.cells.get(cell) != Some(kind));
        frame["changes"] = changed.flat_map(|(cell, &kind)| [cell, kind]).collect();
        frame["marked"] = tiles(&sketch).filter(|(_, tile)| tile.is_marked).map(|(cell, _)| cell).collect();
        if cells.len() != cursor.cells.len() {
            frame["size"] = json!([sketch.rows[0].len(), sketch.rows.len()]);
        }
        cursor.cells = cells;
        frame
    }

    /// Plays a move, and returns the frame after it.
    pub fn step(&mut self, cursor: &mut Cursor, mv: &str) -> Result<Value, NotationError> {
        let (text, before) = (cursor.position.familiar(mv)?, View::of(&cursor.position));
        cursor.position.play(mv)?;
        let mut frame = self.frame(cursor);
        (frame["text"], frame["path"]) = (text.into(), before.path_to(&cursor.position).into());
        Ok(frame)
    }

    /// The frames of a line that branches off at the cursor.
    pub fn line(&mut self, cursor: &Cursor, moves: &[String]) -> Result<Value, NotationError> {
        let mut cursor = cursor.clone();
        moves.iter().take(MAX_LINE_PLIES).map(|mv| self.step(&mut cursor, mv)).collect()
    }
}

fn tiles(sketch: &Sketch) -> impl Iterator<Item = (usize, &Tile)> {
    sketch.rows.iter().flatten().enumerate()
}

/// What is known of a position before a move is made there.
struct View {
    mover: Player,
    /// Whether each cell holds something of the mover's.
    own: Vec<bool>,
    is_forced: bool,
}

impl View {
    fn of(position: &Position) -> Self {
        let (mover, sketch) = (position.mover(), position.seen_by(Player::First).sketch);
        let own = sketch.iter().flat_map(tiles).map(|(_, tile)| tile.owner == Some(mover)).collect();
        Self { mover, own, is_forced: position.implied_move().is_some() }
    }

    /// The cells that a person points at to make the move that led to `after`: none, one, or an origin and a
    /// destination. They are among the cells that the game marks for the move.
    fn path_to(&self, after: &Position) -> Vec<usize> {
        // After a forced pass, the marks are those of the move before it.
        let sketch = after.seen_by(Player::First).sketch.filter(|_| !self.is_forced);
        let marked: Vec<_> = sketch.iter().flat_map(tiles).filter(|(_, tile)| tile.is_marked).collect();
        let was_own = |cell: usize| self.own.get(cell) == Some(&true);
        let is_own = |tile: &Tile| tile.owner == Some(self.mover);
        // In Chess960 a king may castle onto the square that its rook leaves.
        let from = marked.iter().filter(|&&(cell, _)| was_own(cell)).min_by_key(|(_, tile)| is_own(tile));
        let Some(&(from, _)) = from else { return marked.iter().take(1).map(|&(cell, _)| cell).collect() };
        let to = marked.iter().find(|&&(cell, tile)| cell != from && is_own(tile));
        [from].into_iter().chain(to.map(|&(cell, _)| cell)).collect()
    }
}

/// Every legal move as people write it, each with its path.
pub fn choices(position: &Position) -> Result<Value, NotationError> {
    let before = View::of(position);
    let choice = |mv: &String| {
        let mut after = position.clone();
        after.play(mv)?;
        Ok(json!([position.familiar(mv)?, before.path_to(&after)]))
    };
    position.legal_moves().iter().map(choice).collect()
}

/// What stays the same from one frame to the next.
pub fn board(position: &Position) -> Option<Value> {
    let (sketch, turned) = (position.seen_by(Player::First).sketch?, position.seen_by(Player::Second).sketch?);
    let css = |Colour(red, green, blue)| {
        let [red, green, blue] = [red, green, blue].map(|step| LEVELS[usize::from(step)]);
        format!("#{red:02x}{green:02x}{blue:02x}")
    };
    let numbers = |sketch| tiles(sketch).map(|(_, tile)| tile.number).collect::<Vec<_>>();
    Some(json!({
        "surface": format!("{:?}", sketch.palette.surface),
        "colours": sketch.palette.pieces.map(css),
        "rows": sketch.row_labels,
        "columns": sketch.column_labels,
        "numbers": numbers(&sketch).iter().any(Option::is_some).then(|| numbers(&sketch)),
        "turns": turned.column_labels != sketch.column_labels || numbers(&turned) != numbers(&sketch),
    }))
}
