// Pictures of a board's first moves: the verdicts near its poison, and each winning bite.

// "3 rows of 10 and 5 rows of 8"
function rowsLeft([height, width], [row, col]) {
  const blocks = [[row - 1, width], [height + 1 - row, col - 1]].filter(([count, length]) => count > 0 && length > 0);
  return listed(blocks.map(([count, length]) => `${counted(count, "row")} of ${length}`), "and");
}

const drawBites = (() => {
  // A board with a longer side is too large to draw square by square.
  const LONGEST_WHOLE = 16;
  const LONGEST_CORNER = 30;

  // The outline of what the bite leaves. A long board is squeezed, so the marks have a size of their own.
  function drawOutline(parent, [height, width], [row, col]) {
    const side = Math.min(12, 200 / height, 290 / width);
    const [across, down] = [width, height].map((count) => Math.max(side, Math.min(12, 48 / count)));
    const [right, bottom] = [across * width, down * height];
    const y = (rows) => (DATA.poisonAtTop ? rows * down : bottom - rows * down);
    const frame = { viewBox: `-6 -6 ${right + 12} ${bottom + 12}`, width: right + 12, "aria-hidden": true };
    const svg = add(parent, "svg", frame);
    const outline = `M0 ${y(0)}H${right}V${y(row - 1)}H${(col - 1) * across}V${y(height)}H0z`;
    add(svg, "rect", { width: right, height: bottom, fill: "none", stroke: "#b8b8b8" });
    add(svg, "path", { d: outline, fill: "var(--chocolate)", stroke: "var(--groove)" });
    add(svg, "path", { d: `M${across / 2 - 4} ${y(0.5) - 4}l8 8m0 -8l-8 8`, stroke: "#000", "stroke-width": 2 });
    add(svg, "circle", { cx: (col - 0.5) * across, cy: y(row - 0.5), r: 4.5, fill: "var(--red)" });
  }

  function drawBite(parent, sides, bite) {
    const isWhole = Math.max(...sides) <= LONGEST_WHOLE;
    const around = (axis, reach) => {
      const first = Math.max(Math.min(bite[axis] - reach, sides[axis] - 2 * reach), 1);
      return isWhole ? range(1, sides[axis]) : range(first, Math.min(first + 2 * reach, sides[axis]));
    };
    const [rows, columns] = [around(0, 2), around(1, 5)];
    // Squares that are far from the poison need a picture of where they lie.
    if (rows[0] > 1 || columns[0] > 1) drawOutline(parent, sides, bite);
    const lookOf = (at) => (same(at, bite) ? "bitten" : at[0] >= bite[0] && at[1] >= bite[1] ? "eaten" : "left");
    drawSquares(parent, sides, { rows, columns, lookOf, name: firstMoveName(bite, ...sides) });
  }

  function drawVerdicts(parent, board) {
    const { verdict, corner, counts } = verdicts.of(board);
    const shown = board.sides.map((side, axis) =>
      side <= LONGEST_WHOLE ? side : Math.min(Math.max(corner[axis] + 3, 10), LONGEST_CORNER, side));
    const figure = add(parent, "figure", { class: "verdicts" });
    const [rows, columns] = shown.map((count) => range(1, count));
    drawSquares(figure, board.sides, { rows, columns, lookOf: verdict, name: "The verdict on each first move" });
    const caption = add(figure, "figcaption");
    const legend = add(caption, "ul", { class: "legend" });
    for (const [look, count] of Object.entries(counts).filter(([, count]) => count > 0)) {
      const item = add(legend, "li");
      drawSquare(add(item, "svg", { class: "squares", viewBox: "-1 -1 22 22", width: 18 }), [0, 0], look);
      item.append(`${look}: ${grouped(count)}`);
    }
    caption.append("An open bite is not proved to win or to lose.");
    if (!same(shown, board.sides)) {
      caption.append(` Shown: the ${counted(shown[0], "row")} and ${counted(shown[1], "column")} nearest the poison.`);
    }
  }

  function theorems({ sides, moves, theorem }) {
    if (theorem && moves.length > 0) return `A strategy proves it at any size. ${theorem}`;
    if (moves) return "";
    const stealing = "Strategy stealing proves that the first player wins on every board but 1×1, without saying how.";
    return stealing + (Math.min(...sides) === 3 ? " By Sheiner's theorem, exactly one first move wins here." : "");
  }

  return (parent, sides) => {
    parent.replaceChildren();
    const board = census.find(sides);
    if (theorems(board)) add(parent, "p", {}, theorems(board));
    if (!board.isComplete) drawVerdicts(parent, board);
    board.moves?.forEach((bite, index) => {
      const figure = add(parent, "figure");
      drawBite(figure, sides, bite);
      const caption = add(figure, "figcaption", {}, `${firstMoveName(bite, ...sides)} leaves ${rowsLeft(sides, bite)}.`);
      if (board.hooks[index]) {
        caption.append(" Proved by ");
        add(caption, "code", {}, `chomp enumerate "${board.hooks[index]}"`);
      }
    });
  };
})();
