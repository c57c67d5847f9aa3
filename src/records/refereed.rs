//! What the tools need to know of a game: how its files are read and written, and how its games are judged.

use super::suite::{Reader, each_line, lines};
use super::{DeadStones, FinalScore, Forecast, GameRecord, Syntax, Tag};
use crate::model::{Move, Notation, NotationError, Outcome, Player, Style, WdlModel, for_player};

/// What the players may choose about the start position, in the games that have such choices.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BoardSetup {
    /// The number of cells along one side.
    pub size: Option<usize>,
    pub komi: Option<f32>,
    pub handicap: Option<usize>,
}

impl BoardSetup {
    /// Whether handicap stones stand on the board. A handicap of 1 only takes the komi away.
    pub fn has_stones(self) -> bool {
        self.handicap >= Some(2)
    }

    /// Fails if a komi or a handicap is asked of `game`, which has neither.
    pub fn only_size(self, game: &str) -> Result<Option<usize>, NotationError> {
        match (self.komi, self.handicap) {
            (None, None) => Ok(self.size),
            _ => Err(NotationError::MissingResource(format!("{game} has no komi or handicap to choose"))),
        }
    }
}

/// A position as GTP sets it up.
#[derive(Default)]
pub struct GtpSetup {
    /// The argument of `set_game`.
    pub game: &'static str,
    pub size: usize,
    pub komi: Option<f32>,
    /// The argument of `kgs-rules`.
    pub rules: Option<&'static str>,
    /// The stones to place on the cleared board.
    pub stones: Vec<(Player, String)>,
    /// The stones are a handicap, for which the rules give White these points. `komi` includes them.
    pub compensation: Option<f32>,
}

/// The built-in book from which a game's weak levels open.
#[derive(Clone, Copy)]
pub struct PeoplesBook {
    /// The file that `precompute` has counted from people's games.
    pub bytes: &'static [u8],
    /// Whether a program took part in a game, which is then not counted.
    pub has_program: fn(&GameRecord) -> bool,
}

/// The defaults give files with one game a line, and matches over UCI and UGI in which every game is played to its end.
pub trait Refereed: Notation {
    /// Reads a file of this game's positions or records.
    const READ: Reader = |input, _| each_line(input, lines::plain);
    /// The syntax in which its records are written.
    const SYNTAX: Syntax = Syntax::Lines;
    /// In PGN and PDN, the tags that name the first and the second player.
    const SIDE_TAGS: [&'static str; 2] = ["White", "Black"];
    /// The values of their `Result` tag for the first player's loss, draw and win.
    const RESULT_TAGS: [&'static str; 3] = ["0-1", "1/2-1/2", "1-0"];

    /// Whether `BookFile` may be a Polyglot book. The game's book keys and codes must then be that format's.
    const READS_POLYGLOT: bool = false;
    /// A book is asked about this many mirrored and rotated images of a position, until it knows one.
    const BOOK_IMAGES: usize = 1;
    const PEOPLES_BOOK: Option<PeoplesBook> = None;

    /// A random opening has this many plies, or one more.
    const OPENING_PLIES: usize = 4;
    /// An opening counts as balanced if its score is within this bound.
    const LEVEL_SCORE: i32 = 100;
    /// A game is adjudicated as won when both engines keep scoring it beyond this bound.
    const DECISIVE_SCORE: Option<i32> = None;
    /// A long game is adjudicated as drawn when both engines keep scoring it within this bound.
    const DRAWN_SCORE: Option<i32> = None;

    /// The score of one disc or coin, in a game that ends in a margin.
    const POINT: i32 = 1;
    /// What a lead is counted in. Its plural adds an `s`.
    const LEAD_UNIT: &'static str = "point";
    /// The score at which a person's odds of winning are e to 1. A review measures mistakes on this curve.
    const REVIEW_SCALE: f32 = 2.7 * Self::LEVEL_SCORE as f32;
    /// Whether a review marks a missed mate even in a game that stays won, as chess players expect.
    const MARKS_MISSED_MATES: bool = false;

    /// The tags that name the game, and set up this position as its start.
    fn setup_tags(&self, _style: Style) -> Vec<Tag> {
        Vec::new()
    }

    /// A move as the game's records spell it, such as SAN in chess.
    fn record_move(&self, mv: Self::Move, style: Style) -> String {
        self.move_text(mv, style)
    }

    /// The key that an opening book has for an image of this position. Image 0 is the position itself.
    fn book_key(&self, _image: usize) -> u64 {
        self.key()
    }

    /// The code that an opening book has for a move.
    fn book_code(mv: Self::Move) -> u16 {
        mv.code()
    }

    /// The legal move that has this book code in an image of this position.
    fn book_move(&self, code: u16, _image: usize) -> Option<Self::Move> {
        self.decode(code)
    }

    /// The number of the next move, in a game that starts here.
    fn move_number(&self) -> usize {
        1
    }

    /// The start position with the players' choices, of which there is at least one.
    fn set_up_board(board: BoardSetup, _style: Style) -> Result<Self, NotationError> {
        board.only_size(Self::NAME)?;
        Err(NotationError::MissingResource(format!("{} has no board size to choose", Self::NAME)))
    }

    /// The style in which other programs must be sent this position. It is `style`, unless that cannot express it.
    fn needed_style(&self, style: Style) -> Style {
        style
    }

    /// The result if the game ends here. None if the rules cannot count an unfinished game.
    fn final_score(&self, _dead: DeadStones) -> Option<FinalScore> {
        Some(match for_player(self.mover(), self.outcome()?) {
            Outcome::Margin(lead) => FinalScore::counted(lead as f32 / Self::POINT as f32, Vec::new()),
            outcome => FinalScore::uncounted(outcome),
        })
    }

    /// Whether people would stop and count here. Two passes on an open board end a game of Go, but decide nothing.
    fn is_countable(&self) -> bool {
        true
    }

    /// The likely result, if the game is so near its end that a count can tell.
    fn estimated_result(&self) -> Option<Forecast> {
        None
    }

    /// What to search instead, if this position is a problem about one part of the board.
    fn framed(&self) -> Option<Framed> {
        None
    }

    /// False if no sequence of legal moves can give `player` the win.
    fn can_win(&self, _player: Player) -> bool {
        true
    }

    /// How scores turn into results in the engine's own games on a clock, if that has been measured.
    fn wdl_model(&self) -> Option<WdlModel> {
        None
    }

    /// Returns None if GTP does not host the game, or cannot set this position up.
    fn gtp_setup(&self) -> Option<GtpSetup> {
        None
    }

    /// The position as Hub's `pos` takes it, if Hub hosts the game.
    fn hub_position(&self) -> Option<String> {
        None
    }
}

/// A position in which nothing but a local problem is left to play for.
pub struct Framed {
    /// The position's text, which is in the plain style.
    pub position: String,
    /// The name of each move there, with its name on the problem's own board.
    pub names: Vec<(String, String)>,
}
