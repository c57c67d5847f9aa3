//! Text files, however they were saved.

/// Reads UTF-16, or else UTF-8, or else Latin-1. Every line of the result ends in a bare `\n`.
pub fn decode(bytes: Vec<u8>) -> String {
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
            assert_eq!(decode(bytes), "été\nçà\n");
        }
    }
}
