// The pages of `analyse --html` in a real browser. Every test also fails on a console message or a request.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const { SECATEUR = "secateur", OUTSIDE_GAME = "", CHROMIUM } = process.env;
const SCHOLARS_MATE = `[White "Ann"]\n[Black "Bob"]\n[Result "1-0"]\n
1. e4 e5 {[%clk 0:05:00] solid} 2. Bc4!? Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n\n`;
const PROMOTION = `[FEN "8/8/8/8/8/k7/1p3K2/8 b"] 1... b1=N *`;
const LOST_CRESUS = "5,3,*/1,.,9/2,7,4 x 0 90 moves b3";
const DEAD_STONE = "(;GM[1]SZ[5]KM[0.5]AB[ac:ec]AW[ae];B[cd];W[])";
const SMALL_TREE = "[[3,12],[2,-4]] x moves 2 2";

const folder = mkdtempSync(join(tmpdir(), "secateur-"));
const browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
const page = await browser.newPage();
let pageCount = 0;
/** @type {string[]} */
let faults = [];
page.on("console", (message) => faults.push(message.text()));
page.on("pageerror", (error) => faults.push(error.message));
page.on("dialog", (dialog) => faults.push(dialog.message()));
page.on("request", (request) => {
  if (!(request.isNavigationRequest() && request.url().startsWith("file:"))) faults.push(request.url());
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * Declares a test on the page of a review.
 * @param {string} name @param {string} flags @param {string} input @param {() => Promise<void>} check
 */
function onPage(name, flags, input, check, program = SECATEUR) {
  test(name, { skip: program === OUTSIDE_GAME && !existsSync(program) && "the example is not built" }, async () => {
    const file = join(folder, `${pageCount++}.html`);
    const words = ["analyse", "-", "--hash", "1", "--html", file, ...flags.split(" ")];
    execFileSync(program, words, { input, stdio: "pipe" });
    faults = [];
    await page.setViewportSize({ width: 1280, height: 800 });
    await page.goto(pathToFileURL(file).href);
    await check();
    assert.deepEqual(faults, []);
  });
}

/** @param {string} selector */
const text = (selector) => page.locator(selector).innerText();
const headline = () => text("#coach h2");
/** @param {string} name */
const press = (name) => page.locator("#coach").getByRole("button", { name, exact: true }).click();
/** @param {string[]} names */
async function keys(...names) {
  for (const name of names) await page.keyboard.press(name);
}
/** @param {number[]} cells */
async function pick(...cells) {
  for (const cell of cells) await page.locator(`[data-cell="${cell}"]`).click();
}
/** A chess square's cell. @param {string} name */
const square = (name) => 8 * (8 - Number(name[1])) + "abcdefgh".indexOf(name[0]);
/** The figure that is drawn on a cell, such as `#pawn`. @param {number} cell */
const figure = (cell) =>
  page.locator(`[data-tile="${cell}"]`).evaluate((tile) => tile.querySelector("use")?.getAttribute("href"));

onPage("keys, the sheet and the graph step through a game", "--depth 5", SCHOLARS_MATE, async () => {
  assert.equal(await figure(square("e2")), "#pawn");
  await keys("ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft");
  assert.match(await headline(), /^1… e5/);
  assert.deepEqual([await figure(square("e4")), await figure(square("c4"))], ["#pawn", undefined]);
  assert.equal(await page.locator(".touched").count(), 2);
  assert.deepEqual([await text("#coach .comment"), await text("#ply-3 span")], ["solid", "Bc4!?"]);

  await page.locator("#ply-6").click();
  assert.equal(await headline(), "3… Nf6 is a blunder");
  assert.equal(await page.locator("#board .arrow.good").count(), 1);
  const graph = await page.locator("#graph").boundingBox();
  await page.locator("#graph").click({ position: { x: ((graph?.width ?? 0) * 3) / 7, y: 20 } });
  assert.match(await headline(), /^2\. Bc4/);
  await keys("End", "ArrowRight");
  assert.equal(await figure(square("f7")), "#queen");
  assert.ok(Number(await text("#near .accuracy b")) > Number(await text("#far .accuracy b")));
});

onPage("the refutation and the better line play on the board", "--depth 5", SCHOLARS_MATE, async () => {
  await page.locator("#ply-6").click();
  await press("Qxf7#");
  assert.equal(await figure(square("f7")), "#queen");
  const better = page.locator(".line.good button");
  await better.first().click();
  assert.deepEqual([await figure(square("f7")), await figure(square("h5"))], ["#pawn", "#queen"]);
  await keys("ArrowRight");
  assert.equal(await better.nth(1).getAttribute("aria-current"), "true");
  await keys("Escape");
  assert.equal(await figure(square("f6")), "#knight");
});

onPage("a second try tells a wrong move from a right one", "--depth 5", SCHOLARS_MATE, async () => {
  await page.locator("#ply-6").click();
  await press("Try again");
  assert.equal(await figure(square("g8")), "#knight");
  assert.equal(await page.locator("#board .arrow, #coach .line").count(), 0);
  await pick(square("a7"), square("a6"));
  assert.equal(await headline(), "No, a6 is not good enough");
  await pick(square("g8"), square("f6"));
  assert.equal(await headline(), "No, Nf6 is the move of the game");
  await pick(square("d8"), square("g7"), square("g6"));
  assert.match(await headline(), /^Yes, g6 is/);
  assert.equal(await figure(square("g6")), "#pawn");
});

onPage("a promotion asks which piece, on a turned board too", "--depth 5", PROMOTION, async () => {
  await page.getByRole("button", { name: "Practise" }).click();
  assert.equal(await text("#near .name"), "Black");
  await pick(square("b2"), square("b1"));
  await press("b1=B");
  assert.match(await headline(), /^No, b1=B/);
  await pick(square("b2"), square("b1"));
  await press("b1=Q");
  assert.match(await headline(), /^Yes, b1=Q/);
});

const HOSTILE = `</script><img src=x onerror=alert(1)><!-- data --> &amp; '\${1}`;
const HOSTILE_GAME = `[Event "${HOSTILE}"]\n[White "${HOSTILE}"]\n[Black "${"W".repeat(200)}"]\n
1. e4 {<!--<script>${"x".repeat(200)}} *`;

onPage("names and comments stay text, and fit a phone", "--depth 1", SCHOLARS_MATE + HOSTILE_GAME, async () => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.locator("#games").selectOption({ index: 1 });
  await keys("ArrowRight");
  assert.equal(await text("#near .name"), HOSTILE);
  assert.equal(await page.locator("#about").textContent(), HOSTILE);
  assert.ok((await page.title()).includes(HOSTILE));
  assert.match(await text("#sheet .comment"), /^<!--<script>x/);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

onPage("the colours follow the system until the reader chooses", "--depth 1", SCHOLARS_MATE, async () => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  await page.locator("#theme").click();
  assert.equal(await background(), light);
  await page.emulateMedia({ colorScheme: "light" });
});

onPage("a disc is dropped from anywhere in its column", "--game connect4", "3", async () => {
  await page.getByRole("button", { name: "Practise" }).click();
  await pick(0);
  assert.equal(await headline(), "No, 1 is not good enough");
  await pick(3);
  assert.deepEqual([await headline(), await figure(38)], ["Yes, 4 is the best move", "#disc"]);
});

// Either capture takes one man, but after 32x23 White's man is taken in turn.
const TWO_CAPTURES = `[FEN "W:W32,46,47,48:B14,19,27,28"] 1. 32x23 *`;

onPage("a capture goes from its origin to its end", "--game draughts --depth 2", TWO_CAPTURES, async () => {
  await page.getByRole("button", { name: "Practise" }).click();
  await pick(63, 45);
  assert.equal(await headline(), "No, 32x23 is the move of the game");
  await pick(63, 41);
  assert.equal(await headline(), "Yes, 32x21 is the best move");
  assert.deepEqual([await figure(41), await figure(52)], ["#man", undefined]);
});

onPage("Crésus gives the exact coins lost", "--game cresus --depth 2", LOST_CRESUS, async () => {
  await keys("End");
  assert.match(await text("#coach"), /loses exactly \d+ coins?\./);
});

onPage("Go shows the lead and the owners", "--game go --nodes 20", DEAD_STONE, async () => {
  await keys("End");
  assert.match(await text("#coach"), /Black leads by about \d/);
  assert.equal(await page.locator('[data-tile="20"] .owned.owner-0').count(), 1);
  await page.getByRole("button", { name: "Territory" }).click();
  assert.equal(await page.locator(".owned").count(), 0);
});

onPage("a game with no tiles has a diagram and buttons", "--game tree --solve", SMALL_TREE, async () => {
  await keys("ArrowDown");
  await press("Try again");
  assert.match(await text("#board pre"), /1: \[3,12\]/);
  await press("1");
  assert.equal(await headline(), "Yes, 1 is the best move");
});

onPage("a game from outside the crate has a page", "--solve", "4/4/4/4 x moves a1", async () => {
  await keys("ArrowRight");
  assert.equal(await page.locator("#board mark").count(), 2);
}, OUTSIDE_GAME);
