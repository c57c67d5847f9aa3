// The graph of winning chances. Each player's share is drawn in that player's colour, the first player's from below.
import { fill, html, part, svg } from "./dom.js";
/** @import { Game } from "./data.js" */

/** The graph is 100 high, and its curves keep this far from the edges so that their dots stay whole. */
const INSET = 6;

/** @param {number} share */
function heightOf(share) {
  return 100 - INSET - (100 - 2 * INSET) * share;
}

/** @param {Game} game @param {(index: number) => void} go */
export function drawGraph({ plies, players, unit }, go) {
  const width = Math.max(plies.length - 1, 1);
  const chances = plies.map(({ chance }, index) => `${index},${heightOf(chance)}`);
  const widest = Math.ceil(Math.max(1, ...plies.map(({ lead }) => Math.abs(lead ?? 0))));
  const leads = plies.flatMap(({ lead }, index) =>
    lead === undefined ? [] : `${index},${heightOf(0.5 + lead / widest / 2)}`,
  );
  // A stroke of no length with round ends stays a circle, however the graph is stretched.
  const dots = plies.flatMap(({ mark, chance }, index) => {
    const d = `M${index} ${heightOf(chance)}h0`;
    return mark ? [svg("path", { class: "rim", d }), svg("path", { class: `dot ${mark}`, d })] : [];
  });
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${width} 100`, preserveAspectRatio: "none" },
    svg("rect", { class: "second", width, height: 100 }),
    svg("polygon", { class: "first", points: `0,100 ${chances.join(" ")} ${width},100` }),
    svg("path", { class: "even", d: `M0 50H${width}` }),
    svg("polyline", { class: "lead", points: leads.join(" ") }),
    svg("path", { class: "now", id: "now" }),
    ...dots,
  );
  const graph = fill(part("graph"), [picture]);
  graph.ariaValueMax = String(plies.length - 1);
  graph.onpointerdown = graph.onpointermove = (event) => {
    const box = graph.getBoundingClientRect();
    if (event.buttons === 1) go(Math.round(((event.clientX - box.left) / box.width) * width));
  };
  fill(part("legend"), [
    html("span", "", `Winning chances of ${players[0].side}`),
    leads.length > 0 && html("span", "lead", `━ Lead, up to ±${widest} ${unit}s`),
  ]);
}

/** @param {number} index */
export function moveGraphCursor(index) {
  part("now").setAttribute("d", `M${index} 0V100`);
  part("graph").ariaValueNow = String(index);
}
