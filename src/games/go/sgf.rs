//! What SGF's properties mean in Go: the board, its set-up, and the moves.

use super::board::Board;
use super::geometry::{POINTS, Point, column_and_row, point_at};
use super::{Compensation, Go, RULE_SETS, Rules, Vertex, handicap};
use crate::model::notation::quote;
use crate::model::{Game, Move, Notation, NotationError, Path, Player, Style};
use crate::records::replay::{self, Draft, ReadError, Replay};
use crate::records::sgf::COLOURS;
use crate::records::suite::{Case, Entry};
use crate::records::{GameRecord, Property, find};

/// Before version 4 this point, which is off the board, stood for a pass.
const OLD_PASS: &str = "tt";
const DEFAULT_SIZE: usize = 19;
/// Chinese tournaments have given these komis. They are counted in stones, which are worth two points each.
const KOMIS_IN_STONES: [f32; 3] = [2.75, 3.25, 3.75];
/// The properties that change points, and what they put there.
const SETUP: [(&str, Option<Player>); 3] = [("AE", None), ("AB", Some(Player::First)), ("AW", Some(Player::Second))];

fn player(colour: &str) -> Option<Player> {
    Player::BOTH.into_iter().find(|player| COLOURS[player.index()].eq_ignore_ascii_case(colour))
}

fn size(record: &GameRecord) -> Result<usize, String> {
    let Some(text) = record.tag("SZ").filter(|text| !text.is_empty()) else { return Ok(DEFAULT_SIZE) };
    let (width, height) = text.split_once(':').unwrap_or((text, text));
    let size = width.parse().ok().filter(|size| width == height && Go::SIZES.contains(size));
    size.ok_or_else(|| {
        format!("the board is {} points a side, and only square ones from 2 to 19 are played", quote(text))
    })
}

/// The komi in the words of the Nihon Ki-in's `KO`: "Black gives six and a half points" is `黒6目半`.
fn komi_in_words(text: &str) -> Option<f32> {
    let (points, half) = text.strip_prefix('黒').unwrap_or(text).split_once('目')?;
    Some(f32::from(points.parse::<u8>().ok()?) + [("", 0.0), ("半", 0.5)].iter().find(|(word, _)| *word == half)?.1)
}

/// The record's komi, and a note for the user if it names one that is not understood.
fn komi(record: &GameRecord) -> Result<(f32, Option<String>), NotationError> {
    let given = |name| record.tag(name).filter(|text| !text.is_empty());
    let number = |text: &str| Go::parse_komi(&text.replace(',', "."));
    let komi = match (given("KM"), given("KO")) {
        (Some(text), _) => number(text)?,
        // Sina and the Nihon Ki-in write the komi in `KO`, which in SGF proper has no value.
        (None, Some(text)) => match number(text).ok().or_else(|| komi_in_words(text)) {
            Some(komi) => komi,
            None => return Ok((0.0, Some(format!("the komi {} is not understood, so it is taken as 0", quote(text))))),
        },
        (None, None) => 0.0,
    };
    let is_from = |program| record.tags.iter().any(|(name, value)| name == "AP" && value.contains(program));
    // The Fox server writes the komi in hundredths of a point.
    let komi = if is_from("fox") && komi.abs() >= 25.0 { komi / 100.0 } else { komi };
    let is_in_stones = KOMIS_IN_STONES.contains(&komi) && !is_from("Secateur");
    Ok((if is_in_stones { 2.0 * komi } else { komi }, None))
}

/// The rules that the record names, if they are known ones, or that its header implies.
pub(super) fn rule_set(record: &GameRecord) -> Option<(Rules, Compensation)> {
    // Most collections leave `RU` out. Their games were counted by territory unless they have a komi of area rules.
    let is_in_stones =
        record.tag("KM").and_then(|text| text.parse().ok()).is_some_and(|komi| KOMIS_IN_STONES.contains(&komi));
    let is_by_territory =
        || record.tag("RE").is_some() && !is_in_stones && komi(record).is_ok_and(|(komi, _)| komi < 7.0);
    let name = record.tag("RU").or_else(|| (size(record) == Ok(19) && is_by_territory()).then_some("japanese"))?;
    let name = name.to_ascii_lowercase().replace(' ', "_");
    // A name may go on, as in `Japanese rules` or `Ing Goe`.
    let is_named = |known: &str| name.strip_prefix(known).is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
    RULE_SETS.into_iter().find(|(known, _)| is_named(known)).map(|(_, rules)| rules)
}

/// The number of handicap stones, which decides White's compensation.
pub(super) fn handicap(record: &GameRecord) -> usize {
    // Cyberoro and Sina call it `HD`.
    let count = record.tag("HA").or(record.tag("HD")).and_then(|count| count.parse().ok());
    count.filter(|count| (2..size(record).unwrap_or(0).pow(2)).contains(count)).unwrap_or(0)
}

impl Go {
    /// The column and the row as letters, from `aa` at the top left.
    pub(super) fn sgf_point(&self, point: Point) -> String {
        let (column, row) = column_and_row(point);
        [column, self.board.size() - 1 - row].into_iter().map(|index| char::from(b'a' + index as u8)).collect()
    }

    /// Reads a point as its column and its row, counted from the bottom left.
    fn coordinates(&self, text: &str) -> Result<(usize, usize), NotationError> {
        let index = |letter: u8| {
            Some(usize::from(letter.to_ascii_lowercase().checked_sub(b'a')?)).filter(|&index| index < self.board.size())
        };
        let found = if let [column, row] = *text.trim().as_bytes() { index(column).zip(index(row)) } else { None };
        let (column, row) =
            found.ok_or_else(|| NotationError::unexpected("two letters that name a point of the board", text))?;
        Ok((column, self.board.size() - 1 - row))
    }

    /// The position after a node's set-up, if it has any.
    pub(super) fn after_setup(&self, properties: &[Property]) -> Result<Option<Self>, NotationError> {
        let change = |(name, value): &Property| Some((SETUP.iter().find(|(known, _)| known == name)?.1, value.clone()));
        let changes: Vec<_> = properties.iter().filter_map(change).filter(|(_, value)| !value.is_empty()).collect();
        let mover = find(properties, "PL").and_then(player);
        if changes.is_empty() {
            return Ok(mover.and_then(|mover| self.with_mover(mover)));
        }
        let mut owners: [_; POINTS] = std::array::from_fn(|point| self.board.at(point).owner());
        for (owner, value) in changes {
            // Two corners stand for their rectangle.
            let (one, other) = value.split_once(':').unwrap_or((&value, &value));
            let (one, other) = (self.coordinates(one)?, self.coordinates(other)?);
            for column in one.0.min(other.0)..=one.0.max(other.0) {
                (one.1.min(other.1)..=one.1.max(other.1)).for_each(|row| owners[point_at(column, row)] = owner);
            }
        }
        let mut board = Board::new(self.board.size());
        for point in board.points() {
            owners[point].into_iter().for_each(|owner| board.put(point, owner));
        }
        let Self { board, mover, .. } = Self::set_up(board, mover.unwrap_or(self.mover), self.komi)?;
        Ok(Some(self.with_board(board, mover)))
    }

    /// Reads the value of a `B` or `W` property, and returns the move and the position after it.
    pub(super) fn after_recorded(&self, written: &str) -> Result<(Vertex, Self), NotationError> {
        let mv = match written.trim() {
            pass if pass.is_empty() || pass.eq_ignore_ascii_case(OLD_PASS) => Vertex::PASS,
            point => self.coordinates(point).map(|(column, row)| Vertex::at(point_at(column, row)))?,
        };
        let refusal =
            |why| format!("illegal move {} ({}): {why}", quote(written.trim()), self.move_text(mv, Style::PLAIN));
        Ok((mv, self.after_lenient(mv).map_err(|why| NotationError::Refused(refusal(why)))?))
    }
}

/// Finds the index of a node's move among its properties, and the player who makes it.
pub(super) fn find_move(properties: &[Property]) -> Result<Option<(usize, Player)>, NotationError> {
    let mut moves = properties.iter().enumerate().filter_map(|(index, (name, _))| Some((index, player(name)?)));
    match (moves.next(), moves.next()) {
        (found, None) => Ok(found),
        _ => Err(NotationError::Refused("a node has two moves: a ; is missing".into())),
    }
}

/// The position before the first move, with the komi as the record gives it, and any note on that komi.
pub(super) fn setup(record: &GameRecord) -> Result<(Go, Option<String>), String> {
    if let Some(game) = record.tag("GM").filter(|game| !["", "1"].contains(game)) {
        return Err(format!("the game is GM {}, and Go is GM 1", quote(game)));
    }
    let size = size(record)?;
    let properties = record.tags.iter().chain(record.moves.iter().flat_map(|mv| &mv.properties));
    let first = properties.clone().find_map(|(name, _)| player(name));
    let has_stones = properties.take_while(|(name, _)| player(name).is_none()).any(|(name, _)| name == "AB");
    let count = handicap(record);
    // Some servers give only the number of handicap stones.
    let stones = handicap::fixed(size, count).filter(|_| !has_stones && first != Some(Player::First));
    let set_up = || {
        let (komi, note) = komi(record)?;
        let mut position = handicap::start(size, komi, &stones.unwrap_or_default())?;
        position.mover = first.unwrap_or(if count >= 2 { Player::Second } else { Player::First });
        Ok((position.after_setup(&record.tags)?.unwrap_or(position), note))
    };
    set_up().map_err(|error: NotationError| error.to_string())
}

/// Starts the replay under the record's rules, or else those of `style`. Handicap compensation joins the komi.
fn start(record: &GameRecord, style: Style) -> Result<Replay<Go>, String> {
    let ((position, note), named) = (setup(record)?, rule_set(record));
    let (rules, compensation) = named.unwrap_or((Rules::of(style), Compensation::None));
    let position = Go { komi: position.komi + compensation.points(rules, handicap(record)), rules, ..position };
    let start = position.text(rules.style());
    let position = Go::parse(&start, rules.style()).map_err(|error| error.to_string())?;
    let case = Case { style: named.map(|_| rules.style()), ..Case::at(start) };
    Ok(Replay::new(position, rules.style(), case).with_note(note))
}

/// Replays a node leniently: either colour may move, play may go on after two passes, and a position may repeat.
fn read_node(replay: &mut Replay<Go>, path: &mut Path) -> Result<(), NotationError> {
    let mut jump = |replay: &mut Replay<Go>, position| {
        *path = Path::default();
        replay.jump_to(position);
    };
    replay.position.after_setup(&replay.mv().properties)?.into_iter().for_each(|position| jump(replay, position));
    let Some((index, mover)) = find_move(&replay.mv().properties)? else { return Ok(()) };
    if mover != replay.position.mover || replay.position.is_over() {
        replay.position.with_mover(mover).into_iter().for_each(|position| jump(replay, position));
    }
    let position = &replay.position;
    let (mv, after) = position.after_recorded(&replay.mv().properties[index].1)?;
    if position.decode(mv.code()).is_none() {
        jump(replay, after);
        return Ok(());
    }
    if path.forbids(position, &after) {
        *path = Path::default();
        replay.jump_to(position.clone());
    }
    path.push(&replay.position);
    replay.mv_mut().properties.remove(index);
    replay.play(mv);
    Ok(())
}

pub fn entry(draft: Result<Draft, ReadError>, style: Style) -> Entry {
    let mut path = Path::default();
    replay::entry(draft, |record| start(record, style), |replay| read_node(replay, &mut path))
}
