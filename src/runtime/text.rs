//! Reading text line by line, in any encoding and with any line endings.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use chardetng::EncodingDetector;
use encoding_rs::{Decoder, Encoding, UTF_8};

pub const LARGEST_FILE: usize = 1 << 30;
pub const TOO_LARGE: &str = "it is larger than 1 GiB";
const LONGEST_LINE: usize = 1 << 26;
const TOO_LONG: &str = "a line is longer than 64 MiB";
const NOT_TEXT: &str = "it is not a text file, or is UTF-16 without a byte-order mark";
pub const DAMAGED: &str = "the line cannot be decoded: it is not in the encoding of those before it";
/// The most that is decoded at once, and enough to tell an encoding by.
const PIECE_BYTES: usize = 1 << 16;

#[derive(Debug, Default)]
pub struct Line {
    pub number: usize,
    pub text: String,
    /// Some of its bytes could not be decoded.
    pub is_damaged: bool,
}

/// Looks at a line from one of its `(` on, and at the bytes after that line. If a section begins there,
/// it gives the encoding that the section declares, if any.
pub type SectionStart = fn(&[u8], &[u8]) -> Option<Option<&'static Encoding>>;

/// What is known of the text's encoding so far.
#[derive(Default)]
struct Encodings {
    /// The encoding that the current section declares. Valid UTF-8 overrules it, as converters leave labels stale.
    declared: Option<&'static Encoding>,
    /// The encoding that was guessed for the sections that declare none.
    guessed: Option<&'static Encoding>,
    /// There is no decoder while all of the section has been ASCII.
    decoder: Option<Decoder>,
}

/// Yields each line as soon as it has arrived. After an error, nothing more should be read.
pub struct Lines {
    /// A format may look at the first bytes, or take them all.
    pub bytes: BufReader<Box<dyn Read>>,
    /// This is set for a format in which each part of a file may have its own encoding.
    pub sections: Option<SectionStart>,
    encodings: Encodings,
    piece: Vec<u8>,
    decoded: String,
    /// Where in `decoded` the next line begins, and how far it is known to reach.
    start: usize,
    scanned: usize,
    number: usize,
    has_errors: bool,
    is_ended: bool,
}

impl Lines {
    pub fn new(source: impl Read + 'static) -> Self {
        let bytes = BufReader::with_capacity(4 * PIECE_BYTES, Box::new(source) as Box<dyn Read>);
        let (sections, encodings, piece, decoded, start, scanned, number, has_errors, is_ended) = Default::default();
        Self { bytes, sections, encodings, piece, decoded, start, scanned, number, has_errors, is_ended }
    }

    /// Whether another line can be had without waiting for the source.
    pub fn has_arrived(&self) -> bool {
        self.decoded[self.start..].contains('\r') || self.bytes.buffer().contains(&b'\n')
    }

    /// Reads all the text, and ends each line with a bare `\n`.
    fn whole(self) -> io::Result<String> {
        let mut text = String::new();
        for line in self {
            let line = line?;
            if line.is_damaged {
                return Err(io::Error::other(format!("line {}: {DAMAGED}", line.number)));
            }
            text.extend([&line.text, "\n"]);
            if text.len() > LARGEST_FILE {
                return Err(io::Error::other(TOO_LARGE));
            }
        }
        Ok(text)
    }

    /// The encoding that the text would be read in. ASCII counts as UTF-8.
    pub fn encoding(mut self) -> io::Result<&'static Encoding> {
        while self.read()?.is_some() && self.encodings.decoder.is_none() {}
        Ok(self.encodings.decoder.map_or(UTF_8, |decoder| decoder.encoding()))
    }

    /// `rest` holds the section's first bytes that are not ASCII.
    fn choose_encoding(&mut self, rest: &[u8]) -> &'static Encoding {
        if str::from_utf8(rest).is_ok() {
            return UTF_8;
        }
        let ahead = self.bytes.buffer();
        self.encodings.declared.unwrap_or_else(|| {
            self.encodings.guessed.get_or_insert_with(|| {
                let mut detector = EncodingDetector::new();
                detector.feed(&[rest, &ahead[..ahead.len().min(PIECE_BYTES)]].concat(), false);
                // A western domain makes Latin-1 the guess where there are too few letters to tell.
                detector.guess(Some(b"fr"), true)
            })
        })
    }

    fn decode_section(&mut self, bytes: &[u8]) {
        if self.encodings.decoder.is_none() && !bytes.is_ascii() {
            self.encodings.decoder = Some(self.choose_encoding(bytes).new_decoder());
        }
        match &mut self.encodings.decoder {
            Some(decoder) => {
                self.decoded.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
                self.has_errors |= decoder.decode_to_string(bytes, &mut self.decoded, self.is_ended).2;
            }
            None => self.decoded += &String::from_utf8_lossy(bytes),
        }
    }

    fn decode_piece(&mut self) -> io::Result<()> {
        let mut piece = std::mem::take(&mut self.piece);
        piece.clear();
        self.is_ended = self.bytes.by_ref().take(PIECE_BYTES as u64).read_until(b'\n', &mut piece)? == 0;
        self.decoded.drain(..self.start);
        (self.start, self.scanned) = (0, self.scanned - self.start);
        let mut done = 0;
        // A byte-order mark of UTF-16 speaks for the whole file.
        let is_wide = self.encodings.decoder.as_ref().is_some_and(|decoder| !decoder.encoding().is_ascii_compatible());
        let has_wide_mark = Encoding::for_bom(&piece).is_some_and(|(encoding, _)| encoding != UTF_8);
        if let Some(section) = self.sections.filter(|_| !has_wide_mark && !is_wide) {
            for at in (0..piece.len()).filter(|&at| piece[at] == b'(') {
                if let Some(declared) = section(&piece[at..], self.bytes.buffer()) {
                    self.decode_section(&piece[done..at]);
                    (self.encodings.decoder, self.encodings.declared, done) = (None, declared, at);
                }
            }
        }
        self.decode_section(&piece[done..]);
        self.piece = piece;
        let is_all_nuls = !self.piece.is_empty() && self.number == 0 && self.decoded.bytes().all(|byte| byte == 0);
        if is_all_nuls { Err(io::Error::other(NOT_TEXT)) } else { Ok(()) }
    }

    /// Where the next line ends, and where the one after it begins.
    fn find_end(&mut self) -> io::Result<Option<(usize, usize)>> {
        loop {
            let unseen = &self.decoded.as_bytes()[self.scanned..];
            self.scanned += unseen.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(unseen.len());
            let ending = match self.decoded.as_bytes()[self.scanned..] {
                [] | [b'\r'] | [b'\r', b'\r'] if !self.is_ended => None,
                [] if self.start == self.scanned => return Ok(None),
                [] => Some(0),
                [b'\r', b'\r', b'\n', ..] => Some(3),
                [b'\r', b'\n', ..] => Some(2),
                _ => Some(1),
            };
            match ending {
                Some(length) => return Ok(Some((self.scanned, self.scanned + length))),
                None if self.scanned - self.start > LONGEST_LINE => return Err(io::Error::other(TOO_LONG)),
                None => self.decode_piece()?,
            }
        }
    }

    fn read(&mut self) -> io::Result<Option<Line>> {
        let Some((end, next)) = self.find_end()? else { return Ok(None) };
        // Some programs pad a line with NULs, and DOS ended files with a character of its own.
        let text = self.decoded[self.start..end].trim_matches(['\0', '\u{1a}']);
        if text.contains('\0') {
            return Err(io::Error::other(NOT_TEXT));
        }
        if text.is_empty() && end == next {
            return Ok(None);
        }
        // Files that were joined have byte-order marks in the middle.
        let text = if text.is_ascii() { text.into() } else { text.replace('\u{feff}', "") };
        (self.start, self.scanned, self.number) = (next, next, self.number + 1);
        let is_damaged = self.has_errors && text.contains(char::REPLACEMENT_CHARACTER);
        Ok(Some(Line { number: self.number, text, is_damaged }))
    }
}

impl Iterator for Lines {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

/// Reads a file, or the standard input for `-`.
#[cfg(feature = "tune")]
pub fn read_input(path: &Path) -> io::Result<String> {
    if path == Path::new("-") { Lines::new(io::stdin()).whole() } else { read_file(path) }
}

pub fn read_file(path: &Path) -> io::Result<String> {
    let file = File::open(path)?;
    if file.metadata()?.len() > LARGEST_FILE as u64 {
        Err(io::Error::other(TOO_LARGE))
    } else {
        Lines::new(file).whole()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> io::Result<String> {
        Lines::new(io::Cursor::new(bytes.to_vec())).whole()
    }

    #[test]
    fn every_encoding_gives_the_same_text() {
        let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        for text in
            ["été\nçà\n", "é\n", "cœur\n", "Müller\nGröße\n", "niño\n", "id \"Réti’s\";\n", "blåbær\n", "a\u{a0}b\n"]
        {
            for bytes in [
                text.into(),
                format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
                encoding_rs::WINDOWS_1252.encode(&text.replace('\n', "\r")).0.into(),
                wide(&format!("\u{feff}{text}"), u16::to_le_bytes),
                wide(&format!("\u{feff}{text}"), u16::to_be_bytes),
            ] {
                assert_eq!(read(&bytes).unwrap(), text);
            }
        }
    }

    #[test]
    fn a_text_is_read_whole_whatever_the_sample_cuts() {
        for start in ["x", "xx", "é", "€x"] {
            let text = format!("{start}{}\n", "é€".repeat(PIECE_BYTES));
            assert!(read(format!("{text}\u{1a}").as_bytes()).unwrap() == text);
        }
    }

    #[test]
    fn a_line_end_that_a_piece_cuts_counts_once() {
        for length in PIECE_BYTES - 3..=PIECE_BYTES {
            let line = "x".repeat(length);
            assert!(read(format!("{line}\r\r\ny\rz").as_bytes()).unwrap() == format!("{line}\ny\nz\n"));
        }
    }

    #[test]
    fn an_endless_line_is_refused() {
        assert_eq!(Lines::new(io::repeat(b'x')).whole().unwrap_err().to_string(), TOO_LONG);
    }

    #[test]
    fn what_cannot_be_decoded_is_refused() {
        assert_eq!(Lines::new(io::repeat(0)).whole().unwrap_err().to_string(), NOT_TEXT);
        for bytes in [&b"\xef\xbb\xbf\xe9t\xe9"[..], b"\xff\xfea\0\0\xd8a\0"] {
            assert!(read(bytes).unwrap_err().to_string().contains("cannot be decoded"));
        }
    }
}
