//! Mazes drawn as text, and Moving AI maps.

use crate::model::notation::quote;
use crate::records::input::{Input, is_content};
use crate::records::suite::{Case, Entries, Entry, is_comment, lines, streamed};
use crate::runtime::text::{self, LARGEST_FILE, TOO_LARGE};

/// The most floor cells that are added to pad short rows. Without a limit, one long row among many short ones
/// would take memory in the square of the file's size.
const MOST_TRIMMED_FLOORS: usize = 1 << 24;

const STARTS: [char; 2] = ['S', 's'];
const GOALS: [char; 4] = ['G', 'g', 'E', 'e'];

pub type Cell = (usize, usize);

/// A line's number and its text.
type Line<'a> = (usize, &'a str);

/// An error: the number of its line, and its cause.
type ReadError = (usize, String);

/// Rows of equal length, in the maze's own notation.
#[derive(Clone)]
pub struct Drawing(Vec<Vec<u8>>);

impl Drawing {
    /// The maze's text. A start or goal that is given replaces those that are drawn.
    pub fn text(mut self, from: Option<Cell>, to: Option<Cell>) -> Result<String, String> {
        for (cell, mark, name, flag) in [(to, b'G', "goal", "--to"), (from, b'S', "start", "--from")] {
            let Some((x, y)) = cell else {
                let is_drawn = self.0.iter().flatten().any(|&drawn| drawn == mark || drawn == b'*');
                if is_drawn {
                    continue;
                }
                return Err(format!("the maze has no {name}: draw {} or give {flag} X,Y", char::from(mark)));
            };
            self.0.iter_mut().flatten().filter(|drawn| **drawn == mark).for_each(|drawn| *drawn = b'.');
            let (width, height) = (self.0.first().map_or(0, Vec::len), self.0.len());
            match self.0.get_mut(y).and_then(|row| row.get_mut(x)) {
                None => return Err(format!("the {name} {x},{y} is outside the {width}x{height} maze")),
                Some(b'#') => return Err(format!("the {name} {x},{y} is in a wall")),
                Some(drawn) => *drawn = if mark == b'S' && *drawn == b'G' { b'*' } else { mark },
            }
        }
        Ok(String::from_utf8_lossy(&self.0.join(&b'/')).into_owned())
    }
}

/// Whether a file of drawings begins at this line.
pub fn opens(line: &str) -> bool {
    lines::is_start(line) || line.chars().all(|letter| letter == '/' || square(letter).is_some())
}

pub fn read(mut input: Input, from: Option<Cell>, to: Option<Cell>) -> Result<Entries, String> {
    let mut rest = Vec::new();
    let first = take_maze(&mut input, &mut rest)?;
    if is_map(&borrowed(&first)) {
        if from.is_none() || to.is_none() {
            return Err("a Moving AI map marks no start or goal: give --from X,Y and --to X,Y".into());
        }
        return streamed(std::iter::once(entry(1, map(&borrowed(&first)), from, to)));
    }
    let others = std::iter::from_fn(move || match take_maze(&mut input, &mut rest) {
        Ok(lines) => (!lines.is_empty()).then(|| entries(&borrowed(&lines), from, to)),
        Err(cause) => Some(vec![(input.peek().map_or(0, |line| line.number), Err(cause))]),
    });
    streamed(entries(&borrowed(&first), from, to).into_iter().chain(others.flatten()))
}

fn borrowed(lines: &[text::Line]) -> Vec<Line<'_>> {
    lines.iter().map(|line| (line.number, line.text.as_str())).collect()
}

/// Takes the lines of one maze. Its end shows only at the next maze's start, so `rest` keeps the lines that were
/// read ahead.
fn take_maze(input: &mut Input, rest: &mut Vec<text::Line>) -> Result<Vec<text::Line>, String> {
    let (mut lines, mut pending) = (Vec::new(), std::mem::take(rest).into_iter());
    let (mut ends, mut gap, mut bytes, mut is_terrain) = ([false; 2], None, 0, false);
    while let Some(line) = pending.next().or_else(|| input.next()) {
        let (text, is_drawn) = (&line.text, !is_remark(&line.text));
        is_terrain |= is_drawn && is_map(&[(line.number, text)]);
        let is_whole = !is_terrain && is_drawn && is_notation(text);
        let cut = gap.filter(|_| !is_terrain && is_drawn && text.contains(STARTS));
        gap = gap.or((ends == [true; 2] && text.trim().is_empty()).then_some(lines.len()));
        ends = [ends[0] || is_drawn && text.contains(STARTS), ends[1] || is_drawn && text.contains(GOALS)];
        bytes += text.len() + size_of::<text::Line>();
        lines.push(line);
        if bytes > LARGEST_FILE {
            return Err(TOO_LARGE.into());
        } else if is_whole || cut.is_some() {
            *rest = lines.split_off(cut.unwrap_or(lines.len())).into_iter().chain(pending).collect();
            break;
        }
    }
    Ok(lines)
}

fn entry(line: usize, drawing: Result<Drawing, ReadError>, from: Option<Cell>, to: Option<Cell>) -> Entry {
    drawing.map_or_else(|(line, cause)| (line, Err(cause)), |drawing| (line, drawing.text(from, to).map(Case::at)))
}

fn entries(lines: &[Line], from: Option<Cell>, to: Option<Cell>) -> Vec<Entry> {
    let entry = |line, drawing| entry(line, drawing, from, to);
    let read_block = |block: &[Line]| match *block {
        [(number, line)] if from.or(to).is_none() && is_notation(line) => (number, lines::plain(line)),
        [(number, line)] => {
            entry(number, drawing(&line.trim().split('/').map(|row| (number, row)).collect::<Vec<_>>()))
        }
        _ => entry(block[0].0, drawing(block)),
    };
    blocks(lines).iter().map(|block| read_block(block)).collect()
}

/// The one maze of a file, for a table of routes.
pub fn only_drawing(text: &str) -> Result<Drawing, ReadError> {
    let lines: Vec<_> = (1..).zip(text.lines()).collect();
    if is_map(&lines) { map(&lines) } else { drawing(&blocks(&lines).concat()) }
}

fn is_notation(line: &str) -> bool {
    line.contains('/') || line.to_ascii_lowercase().contains("startpos")
}

/// Whether a line is a comment. A row may begin with `#` too, so such a comment must contain a word. If it could
/// pass for a maze's notation, it also needs a space after the `#`.
fn is_remark(line: &str) -> bool {
    let line = line.trim();
    let has_word =
        line.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().filter(|&c| square(c).is_none()).count() > 1);
    is_comment(line) && (!line.starts_with('#') || has_word && (line.starts_with("# ") || !is_notation(line)))
}

/// Whether a line of spaces at the edge of a drawing is a row of it.
fn is_floor((_, spaces): &Line, drawing: &[Line]) -> bool {
    drawing.iter().all(|(_, row)| {
        !row.contains('.') && !is_notation(row) && row.trim_end().chars().count() <= spaces.chars().count()
    })
}

/// Groups the lines by maze. A line of spaces is a row of floors if it is as wide as its neighbours. Blank lines
/// separate mazes only where a start and a goal come before them, and another start comes after.
fn blocks<'a>(lines: &[Line<'a>]) -> Vec<Vec<Line<'a>>> {
    let opens_file = lines.first().is_some_and(|&(number, _)| number == 1);
    let lines: Vec<_> = lines.iter().copied().filter(|(_, line)| !is_remark(line)).collect();
    let is_blank = |(_, line): &Line| line.trim().is_empty();
    let belong_together = |a: &Line, b: &Line| is_blank(a) == is_blank(b) && !is_notation(a.1) && !is_notation(b.1);
    let has = |block: &[Line], marks: &[char]| block.iter().any(|(_, line)| line.contains(marks));
    let last_start = lines.iter().rfind(|line| has(&[**line], &STARTS)).map_or(0, |&(number, _)| number);
    let (mut blocks, mut gap, mut ends) = (Vec::<Vec<Line>>::new(), &[][..], [false; 2]);
    for part in lines.chunk_by(belong_together) {
        if is_blank(&part[0]) {
            gap = part;
            continue;
        }
        let is_next = is_notation(part[0].1) || ends == [true; 2] && last_start >= part[0].0;
        match blocks.last_mut().filter(|block| !is_next && !is_notation(block[0].1)) {
            Some(block) => {
                let width = |(_, line): &Line| line.trim_end().chars().count();
                let least = width(&part[0]).min(block.last().map_or(0, width));
                block.extend(gap.iter().filter(|(_, line)| !part[0].1.contains('.') && line.chars().count() >= least));
                block.extend(part);
            }
            None => {
                let above =
                    gap.iter().rev().take_while(|row| opens_file && blocks.is_empty() && is_floor(row, part)).count();
                blocks.push([&gap[gap.len() - above..], part].concat());
                ends = [false; 2];
            }
        }
        (gap, ends) = (&[], [ends[0] || has(part, &STARTS), ends[1] || has(part, &GOALS)]);
    }
    if let Some(last) = blocks.last_mut() {
        let below = gap.iter().take_while(|row| is_floor(row, last)).count();
        last.extend(&gap[..below]);
    }
    blocks.iter_mut().flatten().for_each(|(_, line)| *line = line.trim_end());
    blocks
}

fn square(letter: char) -> Option<u8> {
    match letter.to_ascii_uppercase() {
        '#' | '+' | '-' | '|' | '█' => Some(b'#'),
        '.' | ' ' | '\u{a0}' => Some(b'.'),
        'S' => Some(b'S'),
        'G' | 'E' => Some(b'G'),
        _ => None,
    }
}

fn drawing(lines: &[Line]) -> Result<Drawing, ReadError> {
    // Where floors are spaces, editors trim the ones that end a row. Elsewhere spaces are only layout.
    let has_dots = lines.iter().any(|(_, line)| line.contains('.'));
    let has_blank_floors = !has_dots && lines.iter().any(|(_, line)| line.is_empty() || line.contains([' ', '\u{a0}']));
    let drawn = lines.iter().filter(|(_, line)| !line.is_empty());
    let indent = drawn.map(|(_, line)| line.chars().take_while(|c| c.is_whitespace()).count()).min().unwrap_or(0);
    let row = |&(number, line): &Line| {
        let letters = line.chars().skip(indent).filter(|letter| has_blank_floors || !letter.is_whitespace());
        let unknown = |letter: char| (number, format!("expected one of # . S G, found {}", quote(&letter.to_string())));
        letters.map(|letter| square(letter).ok_or_else(|| unknown(letter))).collect::<Result<Vec<_>, _>>()
    };
    let mut rows = lines.iter().map(row).collect::<Result<Vec<_>, _>>()?;
    if has_blank_floors {
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        if rows.iter().map(|row| width - row.len()).sum::<usize>() <= MOST_TRIMMED_FLOORS {
            rows.iter_mut().for_each(|row| row.resize(width, b'.'));
        }
    }
    let width = rows.first().map_or(0, Vec::len);
    check_widths(lines, rows, width)
}

fn check_widths(lines: &[Line], rows: Vec<Vec<u8>>, width: usize) -> Result<Drawing, ReadError> {
    match rows.iter().zip(lines).find(|(row, _)| row.len() != width) {
        Some((row, &(number, _))) => Err((number, format!("expected a row of {width} cells, found {}", row.len()))),
        None => Ok(Drawing(rows)),
    }
}

fn content<'a>(lines: &[Line<'a>]) -> impl Iterator<Item = Line<'a>> {
    lines.iter().map(|&(number, line)| (number, line.trim())).filter(|(_, line)| is_content(line))
}

fn is_map(lines: &[Line]) -> bool {
    let first_word = content(lines).next().and_then(|(_, line)| line.split_whitespace().next());
    first_word.is_some_and(|word| ["type", "height", "width"].iter().any(|name| name.eq_ignore_ascii_case(word)))
}

fn map(lines: &[Line]) -> Result<Drawing, ReadError> {
    let lines: Vec<_> = content(lines).collect();
    let end = lines.iter().position(|(_, line)| line.eq_ignore_ascii_case("map"));
    let (header, lines) = lines.split_at(1 + end.ok_or((1, "the header does not end in the line 'map'".into()))?);
    let side = |name: &str| {
        let value = |&(_, line): &Line| line.to_ascii_lowercase().strip_prefix(name)?.trim().parse::<usize>().ok();
        header.iter().find_map(value).ok_or_else(|| (1, format!("the header gives no {name}")))
    };
    let (width, height) = (side("width")?, side("height")?);
    if lines.len() != height {
        return Err((1, format!("the header gives a height of {height}, but the map has {} rows", lines.len())));
    }
    // Here G is ground and S is swamp, not a goal and a start.
    let terrain = |number: usize, letter: char| match letter.to_ascii_uppercase() {
        '.' | 'G' | 'S' => Ok(b'.'),
        '@' | 'O' | 'T' | 'W' => Ok(b'#'),
        _ => Err((number, format!("expected one of . G S @ O T W, found {}", quote(&letter.to_string())))),
    };
    let rows = lines.iter().map(|&(number, line)| line.chars().map(|letter| terrain(number, letter)).collect());
    check_widths(lines, rows.collect::<Result<_, _>>()?, width)
}
