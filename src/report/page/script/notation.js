// Boards, positions and bites as people type them, and as the address holds them.

const LONGEST_SIDE = 1_000_000;

// What is wrong with something that the reader typed, and how to mend it.
class Mistake extends Error {}

// Returns what `work` does, or else passes on the words of its mistake.
function unlessMistaken(work, complain = () => {}) {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    complain(error.message);
    return undefined;
  }
}

const TIMES = /x|×|\*|by/i;

// Reads 8x10, 8 by 10, or 8 for 8x8.
function parseBoard(text) {
  const words = text.split(TIMES).map((word) => word.trim());
  if (words.length > 2 || !words.every((word) => /^\d+$/.test(word))) {
    throw new Mistake("Write a board as HEIGHTxWIDTH, such as 8x10, or a position as its rows, such as 5,5,3.");
  }
  const sides = [Number(words[0]), Number(words.at(-1))];
  if (sides.every((side) => side >= 1 && side <= LONGEST_SIDE)) return sides;
  throw new Mistake(`Each side of a board must be from 1 to ${grouped(LONGEST_SIDE)}.`);
}

// Reads 5,5,3 or (5 5 3) or 5^2,3, as the length and the number of each run of equal rows.
function parseRuns(text) {
  const bare = text.trim().replace(/^[([{](.*)[)\]}]$/, "$1").replace(/\s*\^\s*/g, "^").replace(/[\s,;]+$/, "").trim();
  return bare.split(/\s*[,;]\s*|\s+/).map((word) => {
    // Read as rows, 12,000 would be the one row 12.
    const run = word.match(/^(0|[1-9]\d*)(?:\^([1-9]\d*))?$/);
    if (run) return [Number(run[1]), Number(run[2] ?? 1)];
    throw new Mistake("Write a position as its rows, such as 5,5,3 or 5^2,3, or a board as HEIGHTxWIDTH, such as 8x10.");
  });
}

// Reads row lengths, or a board that has both its sides.
function parsePosition(text) {
  const runs = TIMES.test(text) ? [parseBoard(text).reverse()] : parseRuns(text);
  if (runs.some(([length], index) => index > 0 && length > runs[index - 1][0])) {
    throw new Mistake("List the rows longest first, as in 5,5,3, or write a board as HEIGHTxWIDTH, such as 8x10.");
  }
  if (runs[0][0] === 0) throw new Mistake("A position needs at least the poisoned square, which is written 1.");
  if (runs[0][0] > LONGEST_SIDE || runs.reduce((sum, [, count]) => sum + count, 0) > LONGEST_SIDE) {
    throw new Mistake(`A position may have at most ${grouped(LONGEST_SIDE)} rows, and as many columns.`);
  }
  return runs.flatMap(([length, count]) => (length > 0 ? Array(count).fill(length) : []));
}

// As it is typed: a board by its size, and a tall position with powers.
function positionText(rows) {
  if (isBoard(rows) && rows.length > 1) return `${rows.length}x${rows[0]}`;
  if (rows.length <= 8) return rows.join(",");
  const count = (length) => rows.filter((other) => other === length).length;
  return [...new Set(rows)].map((length) => (count(length) > 1 ? `${length}^${count(length)}` : length)).join(",");
}

const positionName = (rows) => positionText(rows).replace("x", "×");

// In the address, the bites (3,3) and (1,4) are 3.3-1.4.
const bitesText = (bites) => bites.map((bite) => bite.join(".")).join("-");
const parseBites = (text) => (text?.match(/\d+\.\d+/g) ?? []).map((bite) => bite.split(".").map(Number));
