// The state of the page, and what each click and key does to it.
import { drawBoard } from "./board.js";
import { drawCoach } from "./coach.js";
import { SIGNS, frameBefore, load, read } from "./data.js";
import { fill, html, part } from "./dom.js";
import { drawGraph, moveGraphCursor } from "./graph.js";
import { drawPlayer, drawSheet, moveSheetCursor } from "./sheet.js";
/** @import { Picture } from "./board.js" */
/** @import { View } from "./coach.js" */
/** @import { Choice, Game, Ply } from "./data.js" */

const titles = /** @type {string[]} */ (read("titles"));
const list = /** @type {HTMLSelectElement} */ (part("games"));
/** @type {Game} */
let game;
/** @type {View} */
let view;
let isTurned = false;
let showsOwners = true;

/** @returns {Picture} */
function picture() {
  const { index, branch, attempt } = view;
  const { frame, lesson, mark, owners } = game.plies[index];
  const before = index > 0 ? frameBefore(game, index) : undefined;
  if (branch) {
    const badge = attempt?.right && branch.at === 0 ? { sign: "✓", tone: "good" } : undefined;
    return { frame: branch.frames[branch.at], earlier: branch.frames[branch.at - 1] ?? before, badge };
  }
  if (attempt && lesson && before) {
    const { origin, wrong } = attempt;
    const reached = lesson.choices.flatMap(([, [from, to]]) => (from === origin ? to : []));
    const picked = origin === undefined ? undefined : [origin, ...reached];
    return { frame: before, advice: wrong && { path: wrong[1], tone: "blunder" }, picked, onPick: pick };
  }
  return {
    frame,
    earlier: before,
    advice: lesson?.good[0] && { path: lesson.good[0][0].path, tone: "good" },
    badge: mark && { sign: SIGNS[mark], tone: mark },
    owners: showsOwners ? owners : undefined,
  };
}

/** @param {View} next */
function show(next) {
  view = next;
  const { player } = game.plies[view.index];
  const upcoming = findPly(1, (ply) => ply.player === player && canRetry(ply));
  const practiseNext = upcoming === undefined ? undefined : () => show({ index: upcoming, attempt: {} });
  drawBoard(game, picture(), isTurned);
  drawCoach(game, view, { show, choose, practiseNext });
  moveGraphCursor(view.index);
  moveSheetCursor(view.index);
  part("owners").ariaPressed = String(showsOwners);
  part("next-mark").toggleAttribute("disabled", findPly(1, isMarked) === undefined);
}

/** @param {number} index */
function go(index) {
  show({ index: Math.max(0, Math.min(index, game.plies.length - 1)) });
}

/** Within a line, a step back from its first move returns to the game. @param {1 | -1} way */
function step(way) {
  const { index, branch } = view;
  if (!branch) go(index + way);
  else if (branch.at + way < 0) go(index);
  else show({ ...view, branch: { ...branch, at: Math.min(branch.at + way, branch.frames.length - 1) } });
}

/** @param {Ply} ply */
function isMarked(ply) {
  return ply.mark !== undefined;
}

/** @param {Ply} ply */
function canRetry(ply) {
  return Boolean(ply.lesson?.good.length);
}

/** The nearest ply in one direction that passes a test. @param {1 | -1} way @param {(ply: Ply) => boolean} isWanted */
function findPly(way, isWanted, from = view.index) {
  for (let index = from + way; game.plies[index]; index += way) if (isWanted(game.plies[index])) return index;
  return undefined;
}

/** The search has listed the moves that are good enough, and any other is not. @param {Choice} choice */
function choose(choice) {
  const { index } = view;
  const right = game.plies[index].lesson?.good.find((line) => line[0].text === choice[0]);
  show(right ? { index, attempt: { right }, branch: { frames: right, at: 0 } } : { index, attempt: { wrong: choice } });
}

/** A click on a cell makes a move, takes a piece in hand, or puts it down. @param {number} cell */
function pick(cell) {
  const { index, attempt } = view;
  const choices = game.plies[index].lesson?.choices ?? [];
  const columns = game.plies[index].frame.size[0];
  /** @param {number} target A disc can be dropped from anywhere in its column. */
  const isHit = (target) => (game.board?.surface === "Holes" ? target % columns === cell % columns : target === cell);
  const moved = choices.filter(([, [from, to]]) => from === attempt?.origin && to === cell);
  const fitting = moved.length > 0 ? moved : choices.filter(([, path]) => path.length === 1 && isHit(path[0]));
  const canLift = moved.length === 0 && choices.some(([, path]) => path.length === 2 && path[0] === cell);
  if (fitting.length === 1 && !canLift) return choose(fitting[0]);
  const origin = canLift && cell !== attempt?.origin ? cell : undefined;
  show({ index, attempt: { origin, candidates: fitting.length > 0 ? fitting : undefined } });
}

/** Puts `player` at the near end, if the board has ends. @param {number} player */
function seat(player) {
  isTurned = player === 1 && Boolean(game.board?.turns);
  for (const [id, seated] of Object.entries({ near: Number(isTurned), far: Number(!isTurned) })) {
    drawPlayer(part(id), game, seated, () => {
      const index = findPly(1, (ply) => ply.player === seated && canRetry(ply), 0);
      seat(seated);
      show(index === undefined ? view : { index, attempt: {} });
    });
  }
}

function turn() {
  seat(Number(!isTurned));
  show(view);
}

/** @param {number} number The game's place on the page. */
function openGame(number) {
  game = load(number);
  const [first, second] = game.board?.colours ?? ["#f2f2f2", "#2a2a2a"];
  document.body.style.cssText = `--first: ${first}; --second: ${second}`;
  document.title = `${titles[number]} · Secateur review`;
  fill(part("about"), [game.about.join(" · ")]);
  part("turn").hidden = !game.board?.turns;
  part("owners").hidden = !game.plies.some((ply) => ply.owners);
  seat(0);
  drawGraph(game, go);
  drawSheet(game, go);
  go(0);
}

/** The keys, and the buttons that do the same. @type {[key: string, id: string, action: () => void][]} */
const COMMANDS = [
  ["Home", "first", () => go(0)],
  ["ArrowLeft", "back", () => step(-1)],
  ["ArrowRight", "forward", () => step(1)],
  ["End", "last", () => go(Infinity)],
  ["ArrowUp", "", () => go(findPly(-1, isMarked) ?? view.index)],
  ["ArrowDown", "next-mark", () => go(findPly(1, isMarked) ?? view.index)],
  ["Escape", "", () => go(view.index)],
  ["f", "turn", turn],
];

for (const [, id, action] of COMMANDS) if (id) part(id).onclick = action;
document.onkeydown = (event) => {
  const action = COMMANDS.find(([key]) => key === event.key)?.[2];
  const isForList = event.target === list && !["ArrowLeft", "ArrowRight"].includes(event.key);
  if (!action || isForList || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
};
part("owners").onclick = () => {
  showsOwners = !showsOwners;
  show(view);
};
part("theme").onclick = () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
};
fill(list, titles.map((title) => html("option", "", title)));
list.onchange = () => openGame(list.selectedIndex);
openGame(0);
