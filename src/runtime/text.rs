//! Text files, however they were saved.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use chardetng::EncodingDetector;
use encoding_rs::Encoding;

const LARGEST_FILE: u64 = 1 << 30;
const TOO_LARGE: &str = "it is larger than 1 GiB";
const NOT_TEXT: &str = "it is not a text file, or is UTF-16 without a byte-order mark";
/// Enough to tell what a file is, without reading on.
const SAMPLE_BYTES: usize = 1 << 16;

/// `-` is stdin.
pub fn read_input(path: &Path) -> io::Result<String> {
    if path == Path::new("-") { read(io::stdin()) } else { read_file(path) }
}

pub fn read_file(path: &Path) -> io::Result<String> {
    let file = File::open(path)?;
    if file.metadata()?.len() > LARGEST_FILE { Err(io::Error::other(TOO_LARGE)) } else { read(file) }
}

/// The whole of a text, from a source that may be endless. Every line of it ends in a bare `\n`.
fn read(source: impl Read) -> io::Result<String> {
    let (mut source, mut bytes) = (source.take(LARGEST_FILE + 1), Vec::new());
    // A terminal would have to be told twice that the input has ended.
    if source.by_ref().take(SAMPLE_BYTES as u64).read_to_end(&mut bytes)? == SAMPLE_BYTES {
        decode(&bytes)?;
        source.read_to_end(&mut bytes)?;
    }
    if source.limit() == 0 {
        return Err(io::Error::other(TOO_LARGE));
    }
    let (text, encoding, is_malformed) = decode(&bytes)?;
    if is_malformed {
        return Err(io::Error::other(format!("it cannot be decoded: it is not valid {} throughout", encoding.name())));
    }
    // DOS ended files with this character. Files that were joined have byte-order marks in the middle.
    let text = text.trim_end_matches('\u{1a}').replace(['\u{feff}', '\0'], "");
    Ok(if text.contains('\r') { text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

fn decode(bytes: &[u8]) -> io::Result<(Cow<'_, str>, &'static Encoding, bool)> {
    let mut detector = EncodingDetector::new();
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
    detector.feed(&bytes[..end], end == bytes.len());
    // A western domain makes Latin-1 the guess where there are too few letters to tell.
    let decoded = detector.guess(Some(b"fr"), true).decode(bytes);
    // Some programs pad a line's end with NULs, or write the one that ends a string in C.
    let is_text = |line: &str| !line.trim_matches('\0').contains('\0');
    let has_text = decoded.0.is_empty() || decoded.0.contains(|letter| letter != '\0');
    if has_text && decoded.0.split(['\n', '\r']).all(is_text) { Ok(decoded) } else { Err(io::Error::other(NOT_TEXT)) }
}

#[cfg(test)]
mod tests {
    use super::*;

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
                assert_eq!(read(&bytes[..]).unwrap(), text);
            }
        }
    }

    #[test]
    fn a_text_is_read_whole_whatever_the_sample_cuts() {
        for start in ["x", "xx", "é", "€x"] {
            let text = format!("{start}{}", "é€".repeat(SAMPLE_BYTES));
            assert!(read(format!("{text}\u{1a}").as_bytes()).unwrap() == text);
        }
    }

    #[test]
    fn what_cannot_be_decoded_is_refused() {
        assert_eq!(read(io::repeat(0)).unwrap_err().to_string(), NOT_TEXT);
        for bytes in [&b"\xef\xbb\xbf\xe9t\xe9"[..], b"\xff\xfea\0\0\xd8a\0"] {
            assert!(read(bytes).unwrap_err().to_string().contains("cannot be decoded"));
        }
    }
}
