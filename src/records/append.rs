//! Adding games to a file that may already hold some, so that the old and the new can all be read.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::input::Input;
use super::suite::{Case, Source};
use super::{Syntax, pgn, sgf};
use crate::model::notation::quote;
use crate::runtime::text::Lines;

/// One readable game among this many shows that a file is in the right format.
const GAMES_SAMPLED: usize = 20;
/// No record that a match writes is longer.
const LONGEST_RECORD: u64 = 1 << 20;

pub struct RecordFile {
    file: Box<dyn Write + Send>,
    /// The file is in an older encoding, which shares only ASCII with what we write.
    takes_only_ascii: bool,
}

impl RecordFile {
    /// Refuses a file in which records of this `syntax`, between players with these `names`, would be out of place.
    /// A link or a FIFO is written through, and `-` is the standard output.
    pub fn open(
        source: &Source,
        syntax: Syntax,
        names: &[&str],
        is_playable: &dyn Fn(Case) -> bool,
    ) -> io::Result<Self> {
        if source.is_stdin() {
            return Ok(Self { file: Box::new(io::stdout()), takes_only_ascii: false });
        }
        let refusal = |cause: String| io::Error::other(format!("will not add games to this file: {cause}"));
        let has_text = source.path.metadata().is_ok_and(|about| about.is_file() && about.len() > 0);
        let mut takes_only_ascii = false;
        if has_text {
            let encoding = Lines::new(File::open(source.path)?).encoding();
            let encoding = encoding.ok().filter(|encoding| encoding.is_ascii_compatible());
            let encoding = encoding.ok_or_else(|| refusal("it is not plain text".into()))?;
            if !holds_records(source, syntax, is_playable)? {
                return Err(refusal(format!("it holds something other than this game's {}", syntax.name())));
            }
            // Each game of SGF declares its own encoding.
            takes_only_ascii = encoding != encoding_rs::UTF_8 && syntax != Syntax::Sgf;
            if let Some(name) = names.iter().find(|name| takes_only_ascii && !name.is_ascii()) {
                return Err(refusal(format!("it is not in UTF-8, so the name {} would be garbled", quote(name))));
            }
        }
        let mut file = File::options().append(true).create(true).open(source.path)?;
        if has_text {
            // The existing text may lack its last line break.
            file.write_all(b"\n")?;
        }
        Ok(Self { file: Box::new(file), takes_only_ascii })
    }

    pub fn add(&mut self, record: &str) -> io::Result<()> {
        // The names have been checked, so this replaces only what a faulty engine has said.
        let record = record.replace(|letter: char| self.takes_only_ascii && !letter.is_ascii(), "?");
        self.file.write_all(record.as_bytes())?;
        self.file.flush()
    }
}

fn holds_records(source: &Source, syntax: Syntax, is_playable: &dyn Fn(Case) -> bool) -> io::Result<bool> {
    let mut sampled = 0;
    for (_, case) in source.games().into_iter().flatten().take(GAMES_SAMPLED) {
        sampled += 1;
        let Ok(case) = case else { continue };
        if let Some(record) = case.record {
            return Ok(record.read_as == Some(syntax) && !record.is_converted);
        } else if syntax == Syntax::Lines && is_playable(case) {
            return Ok(true);
        }
    }
    Ok(sampled <= 1 && is_blank_or_torn(source.path, syntax)?)
}

/// The length of a file without its last record, if that is a game of `event` that breaks off. Otherwise its whole length.
///
/// Other programs would count such a record as a game. Only its header can show that it is not somebody else's, so
/// lists of moves are always left whole.
pub fn length_without_torn_record(path: &Path, syntax: Syntax, event: &str) -> io::Result<u64> {
    let (mut file, mut tail) = (File::open(path)?, Vec::new());
    let skipped = file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(LONGEST_RECORD)))?;
    let whole = skipped + file.read_to_end(&mut tail)? as u64;
    let (opening, is_ending): (_, fn(&str) -> bool) = match syntax {
        Syntax::Pgn | Syntax::Pdn => (format!("[Event \"{event}\"]"), pgn::ends_in_result),
        Syntax::Sgf => (format!("(;FF[4]CA[UTF-8]AP[{}]", sgf::APPLICATION), |line| line.ends_with("])")),
        Syntax::Ggf => (format!("(;GM[Othello]PC[{event}]"), |line| line.ends_with(";)")),
        Syntax::Lines => return Ok(whole),
    };
    let mut start = whole;
    for line in tail.split_inclusive(|&byte| byte == b'\n').rev() {
        start -= line.len() as u64;
        let text = String::from_utf8_lossy(line);
        if is_ending(text.trim_end()) {
            break;
        } else if text.starts_with(&opening) || opening.starts_with(&*text) {
            return Ok(start);
        }
    }
    Ok(whole)
}

/// Whether the file has nothing but comments, or one record that breaks off, as it does if its writer was killed.
fn is_blank_or_torn(path: &Path, syntax: Syntax) -> io::Result<bool> {
    let mut lines = Input::new(File::open(path)?).content().map(|line| line.text.trim().to_owned());
    let Some(first) = lines.next() else { return Ok(true) };
    let last = lines.last().unwrap_or_else(|| first.clone());
    Ok(match syntax {
        Syntax::Pgn | Syntax::Pdn => first.starts_with('[') && !pgn::ends_in_result(&last),
        Syntax::Sgf | Syntax::Ggf => (sgf::opens(&first) && !last.ends_with(')')) || first == "(",
        Syntax::Lines => false,
    })
}
