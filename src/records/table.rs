//! Rows of tables, whichever separator they were saved with.

/// What parts the cells, outside quotes. Commas come last, as they also serve within cells.
fn separator(line: &str, has_commas_in_cells: bool) -> u8 {
    let has = |mark: &u8| line.split('"').step_by(2).any(|unquoted| unquoted.as_bytes().contains(mark));
    // A writer that parts such cells by commas must quote them.
    let marks: &[u8] = if has_commas_in_cells && !line.contains('"') { b"\t;|" } else { b"\t;|," };
    marks.iter().copied().find(has).unwrap_or(b' ')
}

/// The cells that are not empty.
pub fn cells(line: &str, has_commas_in_cells: bool) -> Vec<String> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator(line, has_commas_in_cells)).has_headers(false).buffer_capacity(line.len() + 1);
    let row = builder.from_reader(line.as_bytes()).into_records().flatten().next().unwrap_or_default();
    // A space before its opening quote leaves a cell's quotes on.
    row.iter()
        .map(|cell| cell.trim().trim_matches('"').trim())
        .filter(|cell| !cell.is_empty())
        .map(Into::into)
        .collect()
}

/// The words of the cells, for rows in which spaces part values too.
pub fn fields(line: &str) -> Vec<String> {
    cells(line, false).iter().flat_map(|cell| cell.split_whitespace()).map(Into::into).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_separator_gives_the_same_cells() {
        for line in ["a\tb c\t1,5", "a;\"b c\";1,5;;", "a | b c | 1,5", "a,b c,\"1,5\"", "a  \"b c\" \"1,5\""] {
            assert_eq!([cells(line, false), cells(line, true)], [["a", "b c", "1,5"]; 2], "{line}");
        }
        assert_eq!([cells("a 1,5", true), cells("\"a;b\",c", false)], [["a", "1,5"], ["a;b", "c"]]);
        assert_eq!(fields("a b, c"), ["a", "b", "c"]);
    }
}
