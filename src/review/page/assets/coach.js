// The panel that explains a move, and that leads the player through a second try.
import { numbered, percent, shortScore } from "./data.js";
import { button, fill, html, part } from "./dom.js";
/** @import { Child } from "./dom.js" */
/** @import { Choice, Frame, Game, Lesson, Ply } from "./data.js" */

/**
 * @typedef {object} Attempt A second try at a marked move.
 * @property {number} [origin] The cell of the piece in hand.
 * @property {Choice[]} [candidates] The moves that fit the cells which were picked, if there are several.
 * @property {Choice} [wrong] The last move that was not good enough.
 * @property {Frame[]} [right] The line of the good move that was found.
 * @property {boolean} [isRevealed] The player asked for the answer.
 *
 * @typedef {object} View What is on show.
 * @property {number} index The place in the game.
 * @property {{frames: Frame[], at: number}} [branch] A line that replaces the move at `index`, and the place in it.
 * @property {Attempt} [attempt]
 *
 * @typedef {object} Actions
 * @property {(view: View) => void} show
 * @property {(choice: Choice) => void} choose
 * @property {() => void} [practiseNext] Goes to the same player's next marked move, if there is one.
 */

const HELP = "Step with ← and →, and from mark to mark with ↑ and ↓. Practise lets a player retry each marked move.";
const VERDICTS = { inaccuracy: " is an inaccuracy", mistake: " is a mistake", blunder: " is a blunder" };

/** @param {string} title @param {Child} [score] */
function headline(title, score) {
  return html("div", "headline", html("h2", "", title), score);
}

/**
 * Each move from `first` on is a button that shows its board.
 * @param {string} label @param {Frame[]} frames @param {number} first @param {View} view @param {Actions} actions
 */
function lineOfMoves(label, frames, first, view, { show }) {
  const moves = frames.map((frame, at) => {
    const move = button("", () => show({ ...view, branch: { frames, at } }), frame.text);
    return Object.assign(move, { ariaCurrent: String(view.branch?.frames === frames && view.branch.at === at) });
  });
  const classes = first === 0 ? "line good" : "line";
  return moves.length > first && html("div", classes, html("span", "", label), html("div", "", ...moves.slice(first)));
}

/** What the move cost, and where it leaves the game. @param {Game} game @param {Ply} ply */
function facts({ players, unit }, { player, chance, loss, mark, missedMate, lead, leadLost, exact }) {
  const [side, after] = [players[player].side, player === 0 ? chance : 1 - chance];
  const change = mark && loss >= 0.01 ? `fall from ${percent(after + loss)} to` : "are";
  const sentences = [`${side}'s chances ${change} ${percent(after)}.`];
  if (missedMate) sentences.push(`There was a mate in ${missedMate}.`);
  if (leadLost) sentences.push(`The move loses ${exact ? "exactly" : "about"} ${leadLost}.`);
  if (lead) {
    const margin = `${Math.abs(lead)} ${unit}${Math.abs(lead) === 1 ? "" : "s"}`;
    const verb = exact ? "wins with best play by" : "leads by about";
    sentences.push(`${players[lead > 0 ? 0 : 1].side} ${verb} ${margin}.`);
  }
  return html("p", "", sentences.join(" "));
}

/** @param {Frame} frame */
function caption({ caption: text, ending }) {
  const sentences = [text, ending && `The game ends by ${ending}.`].filter(Boolean);
  return sentences.length > 0 && html("p", "faint", sentences.join(" "));
}

/** @param {Game} game @param {View} view @param {Actions} actions @returns {Child[]} */
function explain(game, view, actions) {
  const { index, branch } = view;
  const ply = game.plies[index];
  const { lesson, mark, comment } = ply;
  const notes = [caption(branch?.frames[branch.at] ?? ply.frame), comment ? html("p", "comment", comment) : undefined];
  if (index === 0) {
    return [headline("The start"), html("p", "", HELP), ...notes];
  }
  // Only the players of games with paired moves are used to scores that name no side.
  const side = game.paired ? "" : `${game.players[0].side}: `;
  const verdict = mark ? VERDICTS[mark] : ply.best ? " is best" : "";
  return [
    headline(numbered(game, ply) + verdict, html("span", "score", side + shortScore(ply))),
    facts(game, ply),
    lesson && lineOfMoves("Better", lesson.good[0] ?? [], 0, view, actions),
    lesson && lineOfMoves("Refutation", lesson.refutation, 1, view, actions),
    ...notes,
    lesson && html(
      "div",
      "actions",
      lesson.good.length > 0 && button("primary", () => actions.show({ index, attempt: {} }), "Try again"),
      branch && button("", () => actions.show({ index }), "Back to the game"),
    ),
  ];
}

/** @param {Game} game @param {Lesson} lesson @param {View} view @param {Attempt} attempt @param {Actions} actions */
function quiz(game, { good, choices }, view, { candidates, wrong, right, isRevealed }, actions) {
  const { index } = view;
  const [ply, { show, choose, practiseNext }] = [game.plies[index], actions];
  const leave = button("", () => show({ index }), "Back to the game");
  if (right) {
    const others = good.filter((line) => line !== right).map((line) => line[0].text);
    const praise = right === good[0] ? "is the best move" : "is good enough";
    return [
      headline(`${isRevealed ? "" : "Yes, "}${right[0].text} ${praise}`),
      html("p", "", others.length > 0 ? `Also good: ${others.join(", ")}.` : "The search found no other good move."),
      lineOfMoves("Line", right, 0, view, actions),
      html("div", "actions", practiseNext && button("primary", practiseNext, "Next one"), leave),
    ];
  }
  // A move that has no place on the board, such as a pass, needs a button.
  const offered = candidates ?? choices.filter(([, path]) => path.length === 0);
  const buttons = offered.map((choice) => button("", () => choose(choice), choice[0]));
  const answer = { index, attempt: { right: good[0], isRevealed: true }, branch: { frames: good[0], at: 0 } };
  const prompt = candidates ? "Which move do you mean?" : "Make your move.";
  const reproof = wrong?.[0] === ply.frame.text ? "is the move of the game" : "is not good enough";
  return [
    headline(wrong ? `No, ${wrong[0]} ${reproof}` : `Find a better move for ${game.players[ply.player].side}`),
    html("p", "", `The game went on with ${ply.frame.text}. ${prompt}`),
    buttons.length > 0 && html("div", "actions", ...buttons),
    html("div", "actions", button("", () => show(answer), "Show the answer"), leave),
  ];
}

/** @param {Game} game @param {View} view @param {Actions} actions */
export function drawCoach(game, view, actions) {
  const [{ lesson, mark, best }, { attempt }] = [game.plies[view.index], view];
  let tone = mark ?? (best ? "good" : "");
  if (attempt) tone = attempt.right ? "good" : attempt.wrong ? "blunder" : "";
  part("coach").className = `card ${tone}`;
  fill(part("coach"), lesson && attempt ? quiz(game, lesson, view, attempt, actions) : explain(game, view, actions));
}
