//! Text files, however they were saved.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const LARGEST_FILE: u64 = 1 << 30;
const TOO_LARGE: &str = "it is larger than 1 GiB";
const NOT_TEXT: &str = "it is not a text file";
/// Enough to refuse most files that are not text without reading on.
const SAMPLE_BYTES: u64 = 4096;

pub fn read_file(path: &Path) -> io::Result<String> {
    let file = File::open(path)?;
    if file.metadata()?.len() > LARGEST_FILE { Err(io::Error::other(TOO_LARGE)) } else { read(file) }
}

/// The whole of a text, from a source that may be endless.
pub fn read(source: impl Read) -> io::Result<String> {
    let checked = |text: String| if text.contains('\0') { Err(io::Error::other(NOT_TEXT)) } else { Ok(text) };
    let (mut source, mut bytes) = (source.take(LARGEST_FILE + 1), Vec::new());
    // A terminal would have to be told twice that the input has ended.
    if source.by_ref().take(SAMPLE_BYTES).read_to_end(&mut bytes)? as u64 == SAMPLE_BYTES {
        checked(decode(bytes.clone()))?;
        source.read_to_end(&mut bytes)?;
    }
    if source.limit() == 0 {
        return Err(io::Error::other(TOO_LARGE));
    }
    let mut text = decode(bytes);
    // DOS ended files with this.
    text.truncate(text.trim_end_matches('\u{1a}').len());
    checked(text)
}

/// Reads UTF-16, or else UTF-8, or else Latin-1. Every line of the result ends in a bare `\n`.
fn decode(bytes: Vec<u8>) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect::<Vec<_>>())
    };
    // Without a byte-order mark, UTF-16 shows in the zero half of its first character.
    let text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8(bytes).unwrap_or_else(|error| decode_by_line(error.as_bytes())),
    };
    // Files that were joined together have marks in the middle too.
    let text = if text.contains('\u{feff}') { text.replace('\u{feff}', "") } else { text };
    if text.contains('\r') { text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// One Latin-1 line must not garble the UTF-8 of the others.
fn decode_by_line(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        match str::from_utf8(line) {
            Ok(line) => text.push_str(line),
            Err(_) => text.extend(line.iter().map(|&byte| latin(byte))),
        }
    }
    text
}

/// Windows puts the French ligatures where Latin-1 has control codes.
fn latin(byte: u8) -> char {
    match byte {
        0x8c => 'Œ',
        0x9c => 'œ',
        0x92 => '’',
        _ => byte.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        for bytes in [
            "\u{feff}été\r\nçà\r\n".into(),
            b"\xe9t\xe9\r\xe7\xe0\r".to_vec(),
            b"\xc3\xa9t\xc3\xa9\n\xe7\xe0\n".to_vec(),
            wide("\u{feff}été\r\nçà\n", u16::to_le_bytes),
            wide("\u{feff}été\nçà\n", u16::to_be_bytes),
            wide("été\nçà\n", u16::to_le_bytes),
        ] {
            assert_eq!(read(&bytes[..]).unwrap(), "été\nçà\n");
        }
    }

    #[test]
    fn a_text_is_read_whole_whatever_the_sample_cuts() {
        let text = format!("x{}", "é".repeat(SAMPLE_BYTES as usize));
        assert_eq!(read(format!("{text}\u{1a}").as_bytes()).unwrap(), text);
    }

    #[test]
    fn endless_zeros_are_no_text() {
        assert_eq!(read(io::repeat(0)).unwrap_err().to_string(), NOT_TEXT);
    }
}
