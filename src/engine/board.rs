//! The referee's board: a game in progress under our rules, with its types erased.

use super::playable::Playable;
use crate::model::presentation::Sketch;
use crate::model::{DeadStones, Depth, FinalScore, GtpSetup, NotationError, Outcome, Path, Player, Style, for_player};
use crate::records::{GameRecord, Syntax};

#[derive(Clone, Debug, Default)]
pub struct Opening {
    /// None for the start position.
    pub start: Option<String>,
    pub moves: String,
    pub style: Style,
}

pub struct Ply {
    pub player: Player,
    pub text: String,
    /// A forced move that some dialects leave out. The referee makes it.
    pub is_implied: bool,
}

/// The game's constants from [`crate::model::Refereed`], and how it is searched and recorded.
pub struct Traits {
    pub opening_plies: usize,
    pub level_score: i32,
    pub decisive_score: Option<i32>,
    pub drawn_score: Option<i32>,
    pub review_scale: f32,
    pub marks_missed_mates: bool,
    pub ends_in_margin: bool,
    pub uses_playouts: bool,
    pub syntax: Syntax,
    /// From [`crate::model::Presented`].
    pub sides: [&'static str; 2],
    pub instructions: &'static str,
}

/// The position, for a person to look at.
pub struct Scene {
    pub sketch: Option<Sketch>,
    /// For a game that has no sketch: now, and before the last move.
    pub diagram: String,
    pub earlier_diagram: Option<String>,
    pub caption: Option<String>,
    /// The rule that has ended the game, if it has a name.
    pub ending: Option<&'static str>,
    /// In the game's notation.
    pub text: String,
}

pub trait Board {
    fn traits(&self) -> Traits;

    fn style(&self) -> Style;

    /// None for the start position that every engine knows.
    fn start(&self) -> Option<&str>;

    fn plies(&self) -> &[Ply];

    fn mover(&self) -> Player;

    fn legal_moves(&self) -> Vec<String>;

    /// Plays a move, and then any that is implied. An illegal one changes nothing.
    fn play(&mut self, word: &str) -> Result<(), NotationError>;

    /// Takes back all but the first `kept` plies.
    fn rewind(&mut self, kept: usize);

    /// Takes back the two passes that ended the game, so that the players can settle a dispute.
    fn resume(&mut self) {
        self.rewind(self.plies().len().saturating_sub(2));
    }

    /// How the game has ended, for the first player.
    fn outcome(&self) -> Option<Outcome>;

    /// See [`crate::model::Scale::height`].
    fn height(&self) -> Option<Depth>;

    /// The result if the game ends here. An unfinished game that cannot be counted is a draw.
    fn final_score(&self, dead: DeadStones) -> FinalScore;

    /// See [`crate::model::Refereed::can_win`].
    fn can_win(&self, player: Player) -> bool;

    /// Of the start.
    fn gtp_setup(&self) -> Option<GtpSetup>;

    /// Of the start.
    fn hub_position(&self) -> Option<String>;

    fn write(&self, record: &GameRecord) -> Result<String, NotationError>;

    fn scene(&self, viewer: Player) -> Scene;

    /// The legal move that a person means, as [`Board::play`] takes it; or why there is none, if the game can say.
    fn interpret(&self, typed: &str) -> Result<String, Option<String>>;

    /// A legal move as people write it.
    fn familiar(&self, word: &str) -> Result<String, NotationError>;

    /// See [`crate::model::Presented::closing_move`].
    fn closing_move(&self) -> Option<String>;
}

impl dyn Board + '_ {
    pub fn move_list(&self) -> String {
        self.plies().iter().map(|ply| ply.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    pub fn familiar_moves(&self) -> Vec<String> {
        let mut moves: Vec<_> = self.legal_moves().iter().flat_map(|word| self.familiar(word)).collect();
        moves.sort_by(|one, other| (one.len(), one).cmp(&(other.len(), other)));
        moves
    }
}

pub fn set_up<G: Playable>(opening: &Opening, size: Option<usize>, seed: u64) -> Result<Box<dyn Board>, NotationError> {
    let style = opening.style;
    let mut start = match (&opening.start, size) {
        (Some(text), _) => G::parse(text, style)?,
        (None, Some(size)) => G::sized(size)?,
        (None, None) => G::styled_start(seed, style),
    };
    start.adopt_rules(style);
    let style = start.needed_style(style);
    let text = start.text(style);
    // A game that deals at random has no start position that two engines would agree on.
    let is_usual = [0, 1].into_iter().all(|seed| G::styled_start(seed, style).text(style) == text);
    let start_text = (!is_usual).then_some(text);
    let (position, path) = (start.clone(), Path::default());
    let mut board = Typed { start, start_text, style, position, path, moves: Vec::new(), plies: Vec::new() };
    board.make_implied();
    let mut words = opening.moves.split_whitespace().flat_map(G::split_moves).peekable();
    loop {
        // The opening may have spelled out the move that was just made for it.
        let implied = board.plies.last().filter(|ply| ply.is_implied);
        words.next_if(|word| implied.is_some_and(|ply| ply.text.eq_ignore_ascii_case(word)));
        let Some(word) = words.next() else { return Ok(Box::new(board)) };
        board.play(word)?;
    }
}

struct Typed<G: Playable> {
    start: G,
    start_text: Option<String>,
    style: Style,
    position: G,
    path: Path,
    moves: Vec<G::Move>,
    plies: Vec<Ply>,
}

impl<G: Playable> Typed<G> {
    fn make(&mut self, mv: G::Move, is_implied: bool) {
        self.plies.push(Ply { player: self.mover(), text: self.position.move_text(mv, self.style), is_implied });
        self.moves.push(mv);
        self.path.advance(&mut self.position, mv);
    }

    fn make_implied(&mut self) {
        if let Some(mv) = self.position.implied_move() {
            self.make(mv, true);
        }
    }
}

impl<G: Playable> Board for Typed<G> {
    fn traits(&self) -> Traits {
        Traits {
            opening_plies: G::OPENING_PLIES,
            level_score: G::LEVEL_SCORE,
            decisive_score: G::DECISIVE_SCORE,
            drawn_score: G::DRAWN_SCORE,
            review_scale: G::REVIEW_SCALE,
            marks_missed_mates: G::MARKS_MISSED_MATES,
            ends_in_margin: G::ENDS_IN_MARGIN,
            uses_playouts: G::SAMPLING.is_strongest,
            syntax: G::SYNTAX,
            sides: G::SIDES,
            instructions: G::INSTRUCTIONS,
        }
    }

    fn style(&self) -> Style {
        self.style
    }

    fn start(&self) -> Option<&str> {
        self.start_text.as_deref()
    }

    fn plies(&self) -> &[Ply] {
        &self.plies
    }

    fn mover(&self) -> Player {
        self.position.mover()
    }

    fn legal_moves(&self) -> Vec<String> {
        self.path.moves(&self.position).into_iter().map(|mv| self.position.move_text(mv, self.style)).collect()
    }

    fn play(&mut self, word: &str) -> Result<(), NotationError> {
        let mv = self.position.parse_move(word, self.style)?;
        if self.path.forbids(&self.position, &self.position.after(mv)) {
            return Err(NotationError::IllegalMove(word.into()));
        }
        self.make(mv, false);
        self.make_implied();
        Ok(())
    }

    fn rewind(&mut self, kept: usize) {
        self.moves.truncate(kept);
        self.plies.truncate(kept);
        (self.position, self.path) = (self.start.clone(), Path::default());
        self.moves.iter().for_each(|&mv| self.path.advance(&mut self.position, mv));
    }

    fn outcome(&self) -> Option<Outcome> {
        self.path.outcome(&self.position).map(|outcome| for_player(self.mover(), outcome))
    }

    fn height(&self) -> Option<Depth> {
        self.position.height()
    }

    fn final_score(&self, dead: DeadStones) -> FinalScore {
        self.position.final_score(dead).unwrap_or(FinalScore::uncounted(Outcome::Draw))
    }

    fn can_win(&self, player: Player) -> bool {
        self.position.can_win(player)
    }

    fn gtp_setup(&self) -> Option<GtpSetup> {
        self.start.gtp_setup()
    }

    fn hub_position(&self) -> Option<String> {
        self.start.hub_position()
    }

    fn write(&self, record: &GameRecord) -> Result<String, NotationError> {
        record.write::<G>()
    }

    fn scene(&self, viewer: Player) -> Scene {
        let Self { position, path, moves, .. } = self;
        // A forced pass leaves nothing on the board, so the move before it is the one to mark.
        let last = self.plies.iter().rposition(|ply| !ply.is_implied);
        let mut sketch = position.sketch(last.map(|ply| moves[ply]));
        sketch.iter_mut().filter(|_| G::HAS_ENDS && viewer == Player::Second).for_each(Sketch::turn_round);
        let earlier = |ply| moves[..ply].iter().fold(self.start.clone(), |position, &mv| position.after(mv));
        let is_repeated = position.outcome().is_none() && !position.is_drawn() && path.is_drawn(position);
        Scene {
            earlier_diagram: last.filter(|_| sketch.is_none()).map(|ply| earlier(ply).diagram()),
            sketch,
            diagram: position.diagram(),
            caption: position.caption(),
            ending: position.ending().or(is_repeated.then_some("repetition")),
            text: position.text(self.style),
        }
    }

    fn interpret(&self, typed: &str) -> Result<String, Option<String>> {
        let mv = self.position.parse_familiar(typed).or_else(|_| self.position.parse_move(typed, self.style));
        let mv = mv.map_err(|_| self.position.objection(typed))?;
        if self.path.forbids(&self.position, &self.position.after(mv)) {
            return Err(Some("it would bring back an earlier position".into()));
        }
        Ok(self.position.move_text(mv, self.style))
    }

    fn familiar(&self, word: &str) -> Result<String, NotationError> {
        Ok(self.position.familiar_move(self.position.parse_move(word, self.style)?))
    }

    fn closing_move(&self) -> Option<String> {
        self.position.closing_move().map(|mv| self.position.move_text(mv, self.style))
    }
}
