//! Each game of an SGF file names its own encoding in `CA`, which must be found before the text is decoded.

use encoding_rs::Encoding;

/// Far more than the properties that stand before `CA`.
const HEADER_BYTES: usize = 1 << 12;

/// Whether some bytes begin with `(` and then a node, whose `;` some servers leave out.
fn opens_tree(bytes: &[u8]) -> bool {
    let Some(node) = bytes.strip_prefix(b"(").map(<[u8]>::trim_ascii_start) else { return false };
    matches!(node, [b';', ..] | [b'A'..=b'Z', b'A'..=b'Z', b'[', ..])
}

/// See [`crate::runtime::text::SectionStart`]. A game is told from a variation by the properties of a root node.
pub fn game_start(line: &[u8], ahead: &[u8]) -> Option<Option<&'static Encoding>> {
    let joined;
    let header = if line.len() >= HEADER_BYTES {
        &line[..HEADER_BYTES]
    } else if opens_tree(line) || line[1..].trim_ascii().is_empty() {
        joined = [line, &ahead[..ahead.len().min(HEADER_BYTES)]].concat();
        &joined
    } else {
        return None;
    };
    if !opens_tree(header) {
        return None;
    }
    let mut is_root = false;
    for rest in (1..header.len()).map(|at| &header[at..]) {
        match rest {
            [b';', b'B' | b'W', b'[', ..] => break,
            _ if opens_tree(rest) => break,
            [b'C', b'A', b'[', label @ ..] => {
                let label = label.split(|&byte| byte == b']').next().unwrap_or_default();
                return Some(Encoding::for_label(label).filter(|encoding| encoding.is_ascii_compatible()));
            }
            _ => is_root |= [b"GM[", b"FF[", b"SZ[", b"PB["].iter().any(|name| rest.starts_with(*name)),
        }
    }
    is_root.then_some(None)
}
