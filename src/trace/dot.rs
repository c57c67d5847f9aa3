//! A picture as Graphviz DOT.

use super::picture::{BoardImage, Node, NodeKind, Picture};
use crate::model::presentation::{Colour, Sketch, Tile};

const PREAMBLE: &str = "digraph search {
  graph [ordering=out, pad=0.1, nodesep=0.15, ranksep=0.45, fontname=Helvetica, fontsize=10]
  node [fontname=Helvetica, fontsize=11, margin=0.06, width=0.5, height=0.4]
  edge [fontname=Helvetica, fontsize=10, arrowhead=none]
";
/// The fill colours of square nodes and of round ones.
const FILLS: [&str; 2] = ["lightblue", "wheat"];
const HIGHLIGHT: &str = "red3";

struct Pen {
    /// The SVG class, by which a style sheet or a script can find such nodes.
    class: &'static str,
    line: &'static str,
    colour: &'static str,
    /// None stands for the usual fill of the node's shape.
    fill: Option<&'static str>,
}

fn pen(kind: NodeKind) -> Pen {
    let (class, line, colour, fill) = match kind {
        NodeKind::Searched => ("searched", "solid", "black", None),
        NodeKind::Skipped => ("skipped", "dashed", "gray50", Some("white")),
        NodeKind::Unseen => ("unseen", "solid", "gray75", Some("white")),
        NodeKind::Symmetric => ("symmetric", "dotted", "cyan4", Some("lightcyan")),
        NodeKind::Transposition => ("recalled", "solid", "purple4", Some("plum")),
        NodeKind::Success => ("success", "solid", "black", Some("palegreen")),
        NodeKind::Failure => ("failure", "solid", "black", Some("lightpink")),
    };
    Pen { class, line, colour, fill }
}

/// Escapes text for an HTML-like label or a quoted string. A game's author may put any character in a move or a board.
fn escape(text: &str) -> String {
    let escape = |letter| match letter {
        '&' | '<' | '>' | '"' | ']' => format!("&#{};", u32::from(letter)),
        '\\' => r"\\".into(),
        _ if letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}') => " ".into(),
        _ => letter.into(),
    };
    text.chars().map(escape).collect()
}

fn hex(Colour(red, green, blue): Colour) -> String {
    let [red, green, blue] = [red, green, blue].map(|level| if level == 0 { 0 } else { 55 + 40 * level });
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn sketch_table(Sketch { rows, palette, .. }: &Sketch) -> String {
    let cell = |square: &Tile| {
        let (ink, ground) = palette.colours(square);
        // Graphviz would measure a variation selector as a letter.
        let glyph = escape(square.glyph.trim_end_matches('\u{fe0e}'));
        let text = if glyph.trim().is_empty() {
            glyph
        } else {
            format!(r#"<font point-size="13" color="{}">{glyph}</font>"#, hex(ink))
        };
        format!(r#"<td width="17" height="17" bgcolor="{}">{text}</td>"#, hex(ground))
    };
    let rows: String =
        rows.iter().map(|row| format!("<tr>{}</tr>", row.iter().map(cell).collect::<String>())).collect();
    format!(r#"<table border="0" cellspacing="0" cellpadding="0">{rows}</table>"#)
}

fn label(node: &Node) -> String {
    let heading = (!node.heading.is_empty()).then(|| format!("<b>{}</b>", escape(&node.heading)));
    let notes = node.notes.iter().map(|note| format!(r#"<font point-size="8">{}</font>"#, escape(note)));
    let text = heading.into_iter().chain(notes).collect::<Vec<_>>().join("<br/>");
    let board = match &node.board {
        None if text.is_empty() => return r#""""#.into(),
        None => return format!("<{text}>"),
        Some(BoardImage::Sketch(sketch)) => sketch_table(sketch),
        Some(BoardImage::Text(diagram)) => {
            let line = |line| format!(r#"{} <br align="left"/>"#, escape(line).replace(' ', "&#160;"));
            format!(
                r#"<font face="Courier" point-size="8">{}</font>"#,
                diagram.trim_end().split('\n').map(line).collect::<String>()
            )
        }
    };
    let text = if text.is_empty() { text } else { format!("<tr><td>{text}</td></tr>") };
    format!(r#"<<table border="0" cellspacing="0" cellpadding="1"><tr><td>{board}</td></tr>{text}</table>>"#)
}

fn node_lines(index: usize, node: &Node, has_boards: bool) -> String {
    let Pen { class, line, colour, fill } = pen(node.kind);
    let fill = fill.unwrap_or(FILLS[usize::from(node.is_round)]);
    let is_faint = matches!(node.kind, NodeKind::Skipped | NodeKind::Unseen);
    let ink = if is_faint { ", fontcolor=gray45" } else { "" };
    let (colour, width) = if node.is_highlighted { (HIGHLIGHT, 2.5) } else { (colour, 1.0) };
    // An ellipse round a board would be half empty.
    let (shape, corners) = match (node.is_round, has_boards) {
        (true, false) => ("ellipse", ""),
        (true, true) => ("box", ",rounded"),
        (false, _) => ("box", ""),
    };
    let mut lines = format!(
        "  n{index} [class={class}, shape={shape}, style=\"filled,{line}{corners}\", fillcolor={fill}, color={colour}, \
         penwidth={width}{ink}, label={}]\n",
        label(node)
    );
    if let Some((parent, mv)) = &node.parent {
        let (mv, width) = (escape(mv), f32::max(width, 1.0 + 6.0 * node.weight));
        lines += &format!(
            "  n{parent} -> n{index} [label=\" {mv}\", style={line}, color={colour}, penwidth={width:.1}{ink}]\n"
        );
    }
    lines
}

/// Writes the legend: a sample of each kind of node beside its meaning, and then the remarks.
fn legend(Picture { nodes, legend, .. }: &Picture) -> String {
    let row = |(fill, colour, line, width): (&str, &str, &str, u8), meaning: &str| {
        let sample = format!(r#"bgcolor="{fill}" color="{colour}" border="{width}" style="{line}""#);
        format!(r#"<tr><td width="22" {sample}> </td><td align="left">{}</td></tr>"#, escape(meaning))
    };
    let wide = |text: String| format!(r#"<tr><td></td><td align="left">{text}</td></tr>"#);
    let mut rows = vec![wide(format!("<b>{}</b>", escape(&legend.title)))];
    rows.extend(legend.shapes.iter().zip(FILLS).map(|(meaning, fill)| row((fill, "black", "solid", 1), meaning)));
    rows.extend(
        nodes.iter().any(|node| node.is_highlighted).then(|| row(("white", HIGHLIGHT, "solid", 2), legend.highlight)),
    );
    for &(kind, meaning) in legend.kinds.iter().filter(|(kind, _)| nodes.iter().any(|node| node.kind == *kind)) {
        let Pen { line, colour, fill, .. } = pen(kind);
        rows.push(row((fill.unwrap_or("white"), colour, line, 1), meaning));
    }
    rows.extend(legend.remarks.iter().map(|remark| wide(escape(remark))));
    format!(
        "  label=<<table border=\"0\" cellspacing=\"3\" cellpadding=\"1\">\n    {}\n  </table>>\n",
        rows.join("\n    ")
    )
}

pub fn write(picture: &Picture) -> String {
    let nodes = picture.nodes.iter().enumerate().map(|(index, node)| node_lines(index, node, picture.has_boards));
    format!("{PREAMBLE}{}{}}}", legend(picture), nodes.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_games_text_cannot_end_a_label_or_start_a_tag() {
        assert_eq!(escape("<b>\"\\N&\u{7}]]>"), r"&#60;b&#62;&#34;\\N&#38; &#93;&#93;&#62;");
    }
}
