// Draws some rows and columns of a board as numbered squares, with dots where the board goes on.

const SQUARE = 20;

// A look is also the class that colours the square.
function drawSquare(svg, [x, y], look) {
  const square = add(svg, "g", { class: look, transform: `translate(${x} ${y})` });
  const middle = SQUARE / 2;
  add(square, "rect", { width: SQUARE, height: SQUARE });
  if (look === "open") add(square, "path", { d: `M0 ${SQUARE}L${SQUARE} 0` });
  if (look === "bitten") add(square, "circle", { cx: middle, cy: middle, r: 6 });
  const sign = { poison: "✕", wins: "★" }[look];
  if (sign) add(square, "text", { x: middle, y: middle }, sign);
  return square;
}

function drawSquares(parent, [height, width], { rows, columns, lookOf, name }) {
  const roomFor = (indices) => 6 + 7 * String(label(indices.at(-1))).length;
  const isUpright = roomFor(columns) > SQUARE;
  const dots = (isCut) => (isCut ? 14 : 1);
  const [left, near] = [roomFor(rows) + dots(columns[0] > 1), (isUpright ? roomFor(columns) : 14) + dots(rows[0] > 1)];
  const [right, far] = [left + columns.length * SQUARE, near + rows.length * SQUARE];
  const [across, down] = [right + dots(columns.at(-1) < width), far + dots(rows.at(-1) < height)];
  const frame = { class: "squares", viewBox: `0 0 ${across} ${down}`, width: across, role: "img", "aria-label": name };
  const svg = add(parent, "svg", frame);

  // Distances down are measured from the poison's edge.
  const y = (distance) => (DATA.poisonAtTop ? distance : down - distance);
  const write = (x, distance, text, isTurned = false) =>
    add(svg, "text", { transform: `translate(${x} ${y(distance)}) rotate(${isTurned ? -90 : 0})` }, text);
  const middleOf = ([row, col]) => [left + (col - columns[0] + 0.5) * SQUARE, near + (row - rows[0] + 0.5) * SQUARE];
  for (const row of rows) write(roomFor(rows) / 2, middleOf([row, 0])[1], label(row));
  for (const col of columns) write(middleOf([0, col])[0], isUpright ? roomFor(columns) / 2 : 7, label(col), isUpright);
  if (columns[0] > 1) write(left - 8, (near + far) / 2, "···");
  if (columns.at(-1) < width) write(right + 8, (near + far) / 2, "···");
  if (rows[0] > 1) write((left + right) / 2, near - 8, "···", true);
  if (rows.at(-1) < height) write((left + right) / 2, far + 8, "···", true);
  for (const bite of rows.flatMap((row) => columns.map((col) => [row, col]))) {
    const [x, distance] = middleOf(bite);
    const look = same(bite, [1, 1]) ? "poison" : lookOf(bite);
    drawSquare(svg, [x - SQUARE / 2, y(distance) - SQUARE / 2], look).dataset.bite = bite;
  }
}
