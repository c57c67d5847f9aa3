//! Goes on from a saved game: reads it, and finds or notes which side the engine has.

use std::path::Path;

use super::clocks;
use super::scoresheet::Scoresheet;
use crate::cli::{Failure, about_file, console};
use crate::engine::{GameId, Opening, Position};
use crate::model::{Player, Style};
use crate::records::{GameRecord, RecordedMove, Syntax, lines, sgf};
use crate::search::handicap::Handicap;

const ENGINE: &str = "Secateur";
const HUMAN: &str = "Human";
/// A sentence of the game's comment begins like this where the players' names do not tell who plays on.
const TAKEOVER: &str = "Play goes on with ";
const AT_PLY: &str = " at ply ";
/// These tags tell how a game ended, and would be wrong once it goes on.
const ENDING_TAGS: [&str; 4] = ["Result", "Termination", "PlyCount", "RE"];

/// The engine's part in a game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Opponent {
    pub side: Player,
    /// None stands for full strength.
    pub elo: Option<u64>,
}

impl Opponent {
    fn name(self) -> String {
        self.elo.map_or(ENGINE.into(), |elo| format!("{ENGINE} {elo}"))
    }

    fn named(name: &str, side: Player) -> Option<Self> {
        let mut words = name.split_whitespace();
        let levels = Handicap::LOWEST_ELO..=Handicap::HIGHEST_ELO;
        let level = |word: &str| word.parse().ok().filter(|elo| levels.contains(elo));
        (words.next()? == ENGINE).then(|| Self { side, elo: words.next().and_then(level) })
    }

    /// Reads what [`Opponent::write`] has written.
    pub fn read(record: &GameRecord, sides: [&str; 2]) -> Option<Self> {
        let in_comment = || {
            let sentence = record.comment_after(TAKEOVER)?;
            let (name, rest) = sentence.split_once(" as ")?;
            Self::named(name, Player::BOTH.into_iter().find(|side| rest.starts_with(sides[side.index()]))?)
        };
        in_comment().or_else(|| match Player::BOTH.map(|side| Self::named(&record.players[side.index()], side)) {
            [Some(only), None] | [None, Some(only)] => Some(only),
            _ => None,
        })
    }

    /// Names the players of a record that has no names. Other names stay, and a comment says who has taken over.
    pub fn write(self, record: &mut GameRecord, sides: [&str; 2]) {
        if record.players.iter().all(|name| ["", "?"].contains(&name.trim())) {
            record.players = Player::BOTH.map(|side| if side == self.side { self.name() } else { HUMAN.into() });
            if let Some(syntax) = record.read_as {
                let tags = if matches!(syntax, Syntax::Pgn | Syntax::Pdn) { sides } else { ["PB", "PW"] };
                tags.into_iter().zip(record.players.clone()).for_each(|(tag, name)| record.set_tag(tag, Some(name)));
            }
        }
        if Self::read(record, sides) != Some(self) {
            let (name, side, ply) = (self.name(), sides[self.side.index()], next_ply(record));
            record.add_comment(&format!("{TAKEOVER}{name} as {side}{AT_PLY}{ply}."));
        }
    }
}

fn next_ply(record: &GameRecord) -> usize {
    1 + record.moves.iter().filter(|mv| !mv.is_verbatim).count()
}

/// After moves from before the last takeover have been taken back, that takeover begins where the record now ends.
pub fn follow_undo(record: &mut GameRecord) {
    let next = next_ply(record);
    let moved = |comment: &String| {
        let (sentence, rest) = comment.rsplit_once(AT_PLY).filter(|(before, _)| before.contains(TAKEOVER))?;
        Some(format!("{sentence}{AT_PLY}{}.", next.min(rest.strip_suffix('.')?.parse().ok()?)))
    };
    record.comment = record.comment.as_ref().and_then(moved).or(record.comment.take());
}

pub struct SavedGame {
    pub sheet: Scoresheet,
    /// The record had a result, although the rules had not ended the game.
    pub was_decided: bool,
}

/// Reads the last game of a file. `style` applies unless the game names its own.
pub fn load(game: GameId, path: &Path, style: Style, seed: u64) -> Result<SavedGame, Failure> {
    let source = game.source(path, style, &[]);
    if source.is_stdin() {
        return Err("--from needs a file, because your moves come from stdin".into());
    }
    let (line, case) = source.games()?.last().ok_or_else(|| about_file(path)("it holds no game"))?;
    let place = format!("{}, line {line}", path.display());
    let unreadable = |cause: &dyn ToString| format!("{place}: {} (the game is {game}; see --game)", cause.to_string());
    let case = case.map_err(|cause| unreadable(&cause))?;
    case.notes.iter().for_each(|note| console::remark(format_args!("warning: {place}: {note}")));
    let opening = Opening::of(&case, case.style.unwrap_or(style));
    let position = Position::after(game, &opening, seed).map_err(|error| unreadable(&error))?;
    if position.result().is_some() {
        return Err(format!("{place}: the last game is over, so it cannot go on").into());
    }

    // A file may stop before a forced pass, which the position has made.
    let listed = case.record.as_ref().map_or(position.plies().len(), |_| case.moves.split_whitespace().count());
    let mut record = game.record_of(case, style, seed)?;
    record.moves.extend(position.plies().iter().skip(listed).map(|ply| RecordedMove::new(&ply.text)));
    let has_result = record.tagged_outcome().is_some() || record.result.is_some();
    let was_decided = match record.read_as {
        Some(Syntax::Lines) => take_heading(&mut record),
        _ => has_result,
    };
    if record.read_as.is_some_and(|syntax| syntax != game.conventions().syntax) {
        convert(&mut record, &position);
    }
    ENDING_TAGS.iter().for_each(|name| record.set_tag(name, None));
    // In our own SGF, `GC` holds the reason for the result.
    if has_result && record.tag("AP").is_some_and(|name| name.starts_with(ENGINE)) {
        record.set_tag("GC", None);
    }
    if was_decided {
        // The clocks may have run out, so they do not go on.
        clocks::lift_control(&mut record);
        drop_reason(&mut record, game.conventions().sides);
    }
    (record.result, record.ending) = (None, None);
    Ok(SavedGame { sheet: Scoresheet::new(position, record), was_decided })
}

/// Removes the sentence with which `play` has ended a game. It stands in the last comment.
fn drop_reason(record: &mut GameRecord, sides: [&str; 2]) {
    let comment = record.moves.last_mut().map_or(&mut record.comment, |last| &mut last.comment);
    let wins = sides.into_iter().flat_map(|side| ["you", ENGINE].map(|name| format!("{side} ({name}) wins")));
    for opening in wins.chain(["The game is drawn".into()]) {
        // A writer may have broken the line anywhere.
        if let Some((text, at)) =
            comment.as_ref().and_then(|text| Some((text, text.replace('\n', " ").rfind(&opening)?)))
        {
            *comment = Some(text[..at].trim_end().to_owned()).filter(|kept| !kept.is_empty());
        }
    }
}

/// A list of moves has its names and its result in a comment, such as `Human - Secateur: *`. This takes the names out
/// of it, so that the line is written anew, and tells whether there was a result.
fn take_heading(record: &mut GameRecord) -> bool {
    record.read_as = None;
    let comment = record.comment.take().unwrap_or_default();
    let mut result = None;
    for line in comment.lines() {
        match lines::heading(line).filter(|_| result.is_none()) {
            Some((players, written)) => (record.players, result) = (players, Some(written)),
            None => record.add_comment(line),
        }
    }
    result.is_some_and(|result| result != "*")
}

/// Prepares a record for the game's usual syntax, which is the only one that `-o` adds to a file. That syntax cannot
/// set up a position on the way, so the record then begins at the last one.
fn convert(record: &mut GameRecord, position: &Position) {
    if let Some(last) = record.moves.iter().rposition(|mv| mv.position.is_some()) {
        record.moves.drain(..last);
        record.start = record.moves[0].position.take();
    }
    record.moves.retain(|mv| !mv.is_verbatim);
    for (old, new) in [("EV", "Event"), ("DT", "Date")] {
        record.tag(old).map(sgf::unescape).into_iter().for_each(|value| record.set_tag(new, Some(value)));
    }
    (record.read_as, record.style) = (None, position.style());
}
