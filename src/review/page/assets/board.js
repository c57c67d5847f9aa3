// The board. A cell is 100 units wide.
import { fill, html, part, svg } from "./dom.js";
/** @import { Board, Frame, Game } from "./data.js" */

/**
 * @typedef {object} Picture
 * @property {Frame} frame
 * @property {Frame} [earlier] The board before the last move.
 * @property {{path: number[], tone: string}} [advice] A move to point out, which is not on the board.
 * @property {{sign: string, tone: string}} [badge] The mark of the last move.
 * @property {string} [owners]
 * @property {number[]} [picked] The cell of a piece that is in hand, and the cells that it can go to.
 * @property {(cell: number) => void} [onPick]
 */

/** @type {Record<string, string>} */
const FIGURES = {
  "♟": "pawn", "♞": "knight", "♝": "bishop", "♜": "rook", "♛": "queen", "♚": "king",
  "●": "disc", X: "cross", O: "nought", "¡": "match", "*": "marker",
};
/** These glyphs only fill an empty cell. */
const BLANKS = ["", " ", ".", "·"];

/** @param {Board["surface"]} surface @param {Game["tiles"][0]} tile */
function drawPiece(surface, { glyph, owner }) {
  if (BLANKS.includes(glyph)) return undefined;
  if (surface === "Lines" && owner === undefined) return svg("circle", { class: "star", cx: 50, cy: 50, r: 11 });
  let figure = FIGURES[glyph];
  if (surface === "Lines") figure = "stone";
  if (surface === "DarkSquares") figure = glyph === "●" ? "man" : "crowned";
  if (figure) return svg("use", { class: `piece owner-${owner}`, href: `#${figure}` });
  return svg("text", { class: `glyph owner-${owner}`, x: 50, y: 50 }, glyph);
}

/** @param {string} classes */
function wholeCell(classes) {
  return svg("rect", { class: classes, width: 100, height: 100 });
}

/**
 * A square in the colour of the likely owner, the larger the surer.
 * @param {number} digit @param {number} [standing]
 */
function drawOwner(digit, standing) {
  const [owner, side] = [digit > 4 ? 0 : 1, 8 + 10 * Math.abs(digit - 4)];
  const box = { x: 50 - side / 2, y: 50 - side / 2, width: side, height: side, rx: 5, opacity: side / 56 };
  // A stone is shown as dead only if that is fairly sure.
  const isTelling = Math.abs(digit - 4) > (standing === undefined ? 0 : 1) && owner !== standing;
  return isTelling && svg("rect", { class: `owned owner-${owner}`, ...box });
}

/** @param {Game} game @param {Board} board @param {Picture} picture @param {number} cell */
function drawCell(game, { surface, numbers }, { frame, owners, picked }, cell) {
  const [tile, isMarked] = [game.tiles[frame.cells[cell]], frame.marked?.includes(cell)];
  const hasStones = ["Lines", "Cloth", "Holes"].includes(surface);
  const [number, place] = [numbers?.[cell], picked?.indexOf(cell) ?? -1];
  return [
    surface !== "Lines" && wholeCell(tile.dark ? "square dark" : "square"),
    surface === "Holes" && svg("circle", { class: "hole", cx: 50, cy: 50, r: 41 }),
    isMarked && !hasStones && wholeCell("touched"),
    place === 0 && wholeCell("picked"),
    typeof number === "number" && svg("text", { class: "index", x: 14, y: 12 }, String(number)),
    drawPiece(surface, tile),
    isMarked && hasStones && svg("circle", { class: `last owner-${tile.owner}`, cx: 50, cy: 50, r: 19 }),
    owners !== undefined && drawOwner(Number(owners[cell]), tile.owner),
    place > 0 && svg("circle", { class: "picked", cx: 50, cy: 50, r: 16 }),
  ];
}

/**
 * An arrow for a move from one cell to another, or a ring for a move on one.
 * @param {number[][]} ends @param {string} tone
 */
function drawAdvice([from, to], tone) {
  if (!to) return svg("circle", { class: `advice ${tone}`, cx: from[0] + 50, cy: from[1] + 50, r: 36 });
  const [across, down] = [to[0] - from[0], to[1] - from[1]];
  const [length, angle] = [Math.hypot(across, down) - 8, (Math.atan2(down, across) * 180) / Math.PI];
  const d = `M24 -9H${length - 40}V-25L${length} 0L${length - 40} 25V9H24z`;
  const transform = `translate(${from[0] + 50} ${from[1] + 50}) rotate(${angle})`;
  return svg("path", { class: `arrow ${tone}`, d, transform });
}

/**
 * The slab with its lines and labels.
 * @param {Board} board @param {number[]} size @param {number} rim @param {boolean} isTurned
 */
function drawSlab({ surface, rows, columns }, [width, height], rim, isTurned) {
  /** @param {string[]} labels @param {(at: number) => {x: number, y: number}} where */
  const draw = (labels, where) =>
    (isTurned ? [...labels].reverse() : labels).map((label, index) =>
      svg("text", { class: "label", "font-size": 0.6 * rim, ...where(100 * index + 50) }, label),
    );
  const across = rows.map((_, row) => `M50 ${100 * row + 50}H${100 * width - 50}`);
  const down = columns.map((_, column) => `M${100 * column + 50} 50V${100 * height - 50}`);
  const box = { x: -rim, y: -rim, width: 100 * width + 2 * rim, height: 100 * height + 2 * rim };
  return [
    svg("rect", { class: "slab", ...box, rx: 0.45 * rim }),
    surface === "Lines" && svg("path", { class: "grid", d: [...across, ...down].join("") }),
    ...draw(rows, (y) => ({ x: -rim / 2, y })),
    ...draw(columns, (x) => ({ x, y: 100 * height + rim / 2 })),
  ];
}

/** @param {Game} game @param {Board} board @param {Picture} picture @param {boolean} isTurned */
function drawTiles(game, board, picture, isTurned) {
  const { frame, advice, badge, onPick } = picture;
  // A board that shrinks as the game goes on keeps the slab that it began with.
  const size = frame.size.map((side, axis) => Math.max(side, game.plies[0].frame.size[axis]));
  const [columns, rim] = [frame.size[0], 4 + 3.5 * Math.max(...size)];
  /** @param {number} cell */
  const corner = (cell) => {
    const shown = isTurned ? frame.cells.length - 1 - cell : cell;
    return [100 * (shown % columns), 100 * Math.floor(shown / columns)];
  };
  /** @param {number} cell */
  const at = (cell) => ({ transform: `translate(${corner(cell).join(" ")})` });
  const tile = (/** @type {number} */ cell) =>
    svg("g", { ...at(cell), "data-tile": cell }, ...drawCell(game, board, picture, cell));
  const target = (/** @type {number} */ cell) =>
    Object.assign(svg("g", { ...at(cell), "data-cell": cell }, wholeCell("target")), { onclick: () => onPick?.(cell) });

  const [landing, scale] = [frame.path?.at(-1), Math.max(0.2 + size[0] / 10, 0.5)];
  const sign = { class: `badge ${badge?.tone}`, transform: `translate(88 12) scale(${scale})` };
  const viewBox = `${-rim} ${-rim} ${size.map((side) => 100 * side + 2 * rim).join(" ")}`;
  return svg(
    "svg",
    { class: `${board.surface} ${onPick ? "trying" : ""}`, viewBox, role: "img", "aria-label": "The board" },
    ...drawSlab(board, size, rim, isTurned),
    ...frame.cells.map((_, cell) => tile(cell)),
    advice !== undefined && advice.path.length > 0 && drawAdvice(advice.path.map(corner), advice.tone),
    badge && landing !== undefined &&
      svg("g", at(landing), svg("g", sign, svg("circle", { r: 22 }), svg("text", {}, badge.sign))),
    ...(onPick ? frame.cells.map((_, cell) => target(cell)) : []),
  );
}

/**
 * Nothing is known of a diagram's layout, so the last move shows as the letters that it changed.
 * @param {Picture} picture
 */
function drawDiagram({ frame, earlier }) {
  const [letters, before] = [[...(frame.diagram ?? "")], [...(earlier?.diagram ?? "")]];
  const isAlike = letters.length === before.length;
  const shown = letters.map((letter, at) => (isAlike && letter !== before[at] ? html("mark", "", letter) : letter));
  return html("pre", "card", html("code", "", ...shown));
}

/** @param {Game} game @param {Picture} picture @param {boolean} isTurned */
export function drawBoard(game, picture, isTurned) {
  fill(part("board"), [game.board ? drawTiles(game, game.board, picture, isTurned) : drawDiagram(picture)]);
}
