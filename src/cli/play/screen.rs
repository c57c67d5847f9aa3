//! The board as text: in colour for a terminal, or plain.

use anstyle::{Ansi256Color, Color, Style};

use crate::model::presentation::{Colour, Palette, Scene, Sketch, Tile};

fn terminal_colour(Colour(red, green, blue): Colour) -> Option<Color> {
    Some(Ansi256Color(16 + 36 * red + 6 * green + blue).into())
}

/// A square's contents take `width` columns, and one more on each side.
fn draw_square(square: &Tile, palette: &Palette, width: usize, has_colour: bool) -> String {
    if !has_colour {
        let [left, right] = if square.is_marked { ['[', ']'] } else { [' '; 2] };
        return format!("{left}{:>width$}{right}", square.plain);
    }
    let (ink, ground) = palette.colours(square);
    let style = Style::new().fg_color(terminal_colour(ink)).bg_color(terminal_colour(ground));
    format!("{style} {:>width$} {style:#}", square.glyph)
}

fn draw_sketch(sketch: &Sketch, has_colour: bool) -> String {
    let squares = || sketch.rows.iter().flatten();
    let width = squares().map(|square| square.plain.len()).max().unwrap_or(1);
    let has_numbers = squares().any(|square| square.number.is_some());
    let faint = if has_colour { Style::new().dimmed() } else { Style::new() };
    let mut lines = Vec::new();
    for (index, row) in sketch.rows.iter().enumerate() {
        let mut line = format!("{:>3} ", sketch.row_labels.get(index).map_or("", String::as_str));
        line.extend(row.iter().map(|square| draw_square(square, &sketch.palette, width, has_colour)));
        if has_numbers {
            let number = |square: &Tile| square.number.map_or("  ".into(), |number| format!("{number:2}"));
            line += &format!("    {faint}{}{faint:#}", row.iter().map(number).collect::<String>());
        }
        lines.push(line);
    }
    if !sketch.column_labels.is_empty() {
        lines.push(sketch.column_labels.iter().fold("    ".into(), |line, label| format!("{line} {label:>width$} ")));
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

/// Nothing is known of a diagram's layout, so the last move shows as the letters that it changed.
fn mark_changes(diagram: &str, before: &str) -> String {
    let lengths = |text: &str| text.lines().map(|line| line.chars().count()).collect::<Vec<_>>();
    if lengths(diagram) != lengths(before) {
        return diagram.into();
    }
    let style = Style::new().invert();
    let mark = |(new, old)| if new == old { String::from(new) } else { format!("{style}{new}{style:#}") };
    diagram.chars().zip(before.chars().chain(std::iter::repeat('\n'))).map(mark).collect()
}

pub fn draw(scene: &Scene, has_colour: bool) -> String {
    let board = match (&scene.sketch, &scene.earlier_diagram) {
        (Some(sketch), _) => draw_sketch(sketch, has_colour),
        (None, Some(before)) if has_colour => mark_changes(&scene.diagram, before),
        (None, _) => scene.diagram.clone(),
    };
    scene.caption.iter().fold(board.trim_end_matches('\n').into(), |board, caption| format!("{board}\n\n{caption}"))
}

/// Joins the words into lines that fit a narrow terminal.
pub fn wrap(words: &[String]) -> String {
    const WIDTH: usize = 78;
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < WIDTH => line.extend([" ", word]),
            _ => lines.push(word.clone()),
        }
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_diagram_has_its_changes_marked_only_if_it_keeps_its_shape() {
        assert_eq!(mark_changes(".x\n..", "..\n.."), ".\x1b[7mx\x1b[0m\n..");
        assert_eq!(mark_changes("|||", "|||||"), "|||");
    }
}
