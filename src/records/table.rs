//! Rows of tables, whichever separator they were saved with.

/// Commas come last, as they also serve within cells.
const SEPARATORS: [u8; 4] = *b"\t;|,";

fn split(line: &str, separator: u8, has_quoting: bool) -> Vec<String> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).quoting(has_quoting).has_headers(false).buffer_capacity(line.len() + 1);
    let row = builder.from_reader(line.as_bytes()).into_records().flatten().next().unwrap_or_default();
    row.iter()
        .map(|cell| cell.trim().trim_matches('"').trim())
        .filter(|cell| !cell.is_empty())
        .map(Into::into)
        .collect()
}

/// The cells that are not empty.
pub fn cells(line: &str, has_commas_in_cells: bool) -> Vec<String> {
    let line = line.replace(", \"", ",\"");
    // A writer that parts such cells by commas must quote them.
    let may_part = |&mark: &u8| mark != b',' || !has_commas_in_cells || line.contains(",\"") || line.contains("\",");
    let is_unquoted = |mark: &u8| line.split('"').step_by(2).any(|unquoted| unquoted.as_bytes().contains(mark));
    split(&line, SEPARATORS.into_iter().filter(may_part).find(is_unquoted).unwrap_or(b' '), true)
}

/// The words of a row whose values hold no separator, so that any may part them.
pub fn fields(line: &str) -> Vec<String> {
    let present = SEPARATORS.into_iter().filter(|mark| line.as_bytes().contains(mark));
    let cells = present
        .fold(vec![line.to_owned()], |cells, mark| cells.iter().flat_map(|cell| split(cell, mark, false)).collect());
    let words = cells.iter().flat_map(|cell| cell.split_whitespace()).map(|word| word.trim_matches('"'));
    words.filter(|word| !word.is_empty()).map(Into::into).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_separator_gives_the_same_cells() {
        for line in ["a\tb c\t1,5", "a;\"b c\";1,5;;", "a | b c | 1,5", "a, b c, \"1,5\"", "a  \"b c\" \"1,5\""] {
            assert_eq!([cells(line, false), cells(line, true)], [["a", "b c", "1,5"]; 2], "{line}");
        }
        assert_eq!([cells("a 1,5", true), cells("\"a;b\",c", false)], [["a", "1,5"], ["a;b", "c"]]);
        assert_eq!(cells("\"a\" b:1,2", true), ["a", "b:1,2"]);
        for line in ["a b, c", "a; b,c", "a\" b,c", "\"a\"\tb,c;", "\"a|b c\""] {
            assert_eq!(fields(line), ["a", "b", "c"], "{line}");
        }
    }
}
