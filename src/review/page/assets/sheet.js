// The score sheet: the moves with their marks and comments, and each player's summary.
import { SIGNS, shortScore } from "./data.js";
import { button, fill, html, part } from "./dom.js";
/** @import { Child } from "./dom.js" */
/** @import { Game } from "./data.js" */

/** @param {Game} game @param {(index: number) => void} go */
export function drawSheet({ plies }, go) {
  /** @type {Child[]} */
  const cells = [];
  for (const [index, ply] of plies.entries()) {
    if (index > 0) {
      const sharesRow = index > 1 && ply.player > plies[index - 1].player && !plies[index - 1].comment;
      const text = ply.frame.text + (ply.mark ? SIGNS[ply.mark] : (ply.ownMark ?? ""));
      const classes = `${ply.mark ?? ""} ${ply.player === 1 ? "reply" : ""}`;
      const move = button(classes, () => go(index), html("span", "", text), html("small", "", shortScore(ply)));
      cells.push(!sharesRow && html("span", "number", String(ply.number)), Object.assign(move, { id: `ply-${index}` }));
    }
    if (ply.comment) cells.push(html("p", "comment", ply.comment));
  }
  fill(part("sheet"), cells);
}

/** Only the sheet scrolls, because on a phone the board must stay in view. @param {number} index */
export function moveSheetCursor(index) {
  const [sheet, move] = [part("sheet"), document.getElementById(`ply-${index}`)];
  sheet.querySelector("[aria-current]")?.removeAttribute("aria-current");
  move?.setAttribute("aria-current", "true");
  const top = move?.offsetTop ?? 0;
  if (top < sheet.scrollTop || top + 40 > sheet.scrollTop + sheet.clientHeight) {
    sheet.scrollTop = top - sheet.clientHeight / 2;
  }
}

/** @param {HTMLElement} bar @param {Game} game @param {number} player @param {() => void} practise */
export function drawPlayer(bar, game, player, practise) {
  const { side, name, accuracy, counts } = game.players[player];
  const swatch = html("span", "swatch");
  swatch.style.background = player === 0 ? "var(--first)" : "var(--second)";
  const tally = Object.entries(SIGNS).map(([mark, sign], index) => {
    const count = html("span", `count ${counts[index] ? mark : "none"}`, `${counts[index]}\u2009${sign}`);
    return Object.assign(count, { title: `${mark}: ${counts[index]}` });
  });
  fill(bar, [
    Object.assign(swatch, { title: side }),
    html("bdi", "name", name ?? side),
    ...tally,
    accuracy !== undefined &&
      html("span", "accuracy", html("span", "", "accuracy "), html("b", "", String(accuracy)), "\u2009%"),
    counts.some(Boolean) && button("", practise, "Practise"),
  ]);
}
