//! Rows of tables, whichever separator they were saved with.

/// Commas come last, as they also serve within cells.
const SEPARATORS: [u8; 4] = *b"\t;|,";

fn split(line: &str, separator: u8, has_quoting: bool) -> Vec<String> {
    let trimmed = |cell: &str| cell.trim().trim_matches('"').trim().to_owned();
    if !has_quoting || !line.contains('"') {
        // Setting up a CSV reader takes far longer than a row does.
        return line.split(char::from(separator)).map(trimmed).collect();
    }
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).buffer_capacity(line.len() + 1);
    let row = builder.from_reader(line.as_bytes()).into_records().flatten().next().unwrap_or_default();
    row.iter().map(trimmed).collect()
}

/// Splits a row into cells. An empty cell keeps its column, unless spaces are the separator.
pub fn cells(line: &str, has_commas_in_cells: bool) -> Vec<String> {
    let line = line.replace(", \"", ",\"");
    // If cells may hold commas, a comma is the separator only in a row that quotes some cell.
    let may_separate =
        |&sign: &u8| sign != b',' || !has_commas_in_cells || line.contains(",\"") || line.contains("\",");
    let separates =
        |text: &str, sign: &u8| text.split('"').step_by(2).any(|unquoted| unquoted.as_bytes().contains(sign));
    // A tab at either end of a row that has another separator is only layout.
    let find = |text: &str| SEPARATORS.into_iter().filter(may_separate).find(|sign| separates(text, sign));
    match find(line.trim()) {
        Some(separator) => split(&line, separator, true),
        None => split(line.trim(), b' ', true).into_iter().filter(|cell| !cell.is_empty()).collect(),
    }
}

/// Aligns a row's cells with the columns of `header`. Returns None if they do not fit.
pub fn under(header: &[String], mut row: Vec<String>) -> Option<Vec<String>> {
    let filled = |cells: &[String]| cells.iter().filter(|cell| !cell.is_empty()).count();
    let width = |cells: &[String]| cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    if row.len() != header.len() && filled(&row) == filled(header) {
        // Tabs were repeated to line the columns up.
        let mut values = row.into_iter().filter(|cell| !cell.is_empty());
        return header.iter().map(|name| if name.is_empty() { Some(String::new()) } else { values.next() }).collect();
    }
    let fits = row.len() >= width(header) && width(&row) <= header.len();
    row.resize(header.len(), String::new());
    fits.then_some(row)
}

/// Splits a row at every separator and space, for a table whose values hold neither.
pub fn fields(line: &str) -> Vec<String> {
    let separates =
        |letter: char| letter.is_whitespace() || u8::try_from(letter).is_ok_and(|sign| SEPARATORS.contains(&sign));
    line.split(separates).map(|word| word.trim_matches('"')).filter(|word| !word.is_empty()).map(Into::into).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_separator_gives_the_same_cells() {
        for line in ["a\tb c\t1,5", "\ta;\"b c\";1,5", "a | b c | 1,5", "a, b c, \"1,5\"", "a  \"b c\" \"1,5\""] {
            assert_eq!([cells(line, false), cells(line, true)], [["a", "b c", "1,5"]; 2], "{line}");
        }
        assert_eq!([cells("a 1,5", true), cells("\"a;b\",c", false)], [["a", "1,5"], ["a;b", "c"]]);
        assert_eq!(cells("\"a\" b:1,2", true), ["a", "b:1,2"]);
        for line in ["a b, c", "a; b,c", "a\" b,c", "\"a\"\tb,c;", "\"a|b c\""] {
            assert_eq!(fields(line), ["a", "b", "c"], "{line}");
        }
    }

    #[test]
    fn an_empty_cell_keeps_its_column() {
        let row = |header, row| under(&cells(header, false), cells(row, false)).map(|cells| cells.join("/"));
        for (header, line, expected) in [
            ("a,b,c", "1,,3", Some("1//3")),
            ("a\tb\tc", "\t2\t3", Some("/2/3")),
            (",a,b", "0,1,", Some("0/1/")),
            ("a;b;;", "1;2", Some("1/2//")),
            ("a\t\tb", "1\t2", Some("1//2")),
            ("a b c", "1 3", None),
            ("a,b", "1,2,3", None),
        ] {
            assert_eq!(row(header, line).as_deref(), expected, "{line}");
        }
    }
}
