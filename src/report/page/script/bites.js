// Pictures of a board's winning bites.

// "3 rows of 10 and 5 rows of 8"
function rowsLeft([height, width], [row, col]) {
  const blocks = [[row - 1, width], [height + 1 - row, col - 1]].filter(([count, length]) => count > 0 && length > 0);
  return listed(blocks.map(([count, length]) => `${counted(count, "row")} of ${length}`), "and");
}

// Long boards are squeezed, so the marks have a size of their own.
function drawBite(parent, [height, width], [row, col]) {
  const side = Math.max(Math.min(24, 200 / height, 400 / width), 8);
  const [across, down] = [Math.min(side, 720 / width), Math.min(side, 360 / height)];
  const [right, bottom] = [across * width, down * height];
  const y = (rows) => (DATA.poisonAtTop ? rows * down : bottom - rows * down);
  const name = firstMoveName([row, col], height, width);
  const frame = { viewBox: `-6 -6 ${right + 12} ${bottom + 12}`, width: right + 12, role: "img", "aria-label": name };
  const svg = add(parent, "svg", frame);
  const outline = `M0 ${y(0)}H${right}V${y(row - 1)}H${(col - 1) * across}V${y(height)}H0z`;
  const upright = range(0, width).filter((index) => across >= 3 || index % width === 0);
  const level = range(0, height).filter((index) => down >= 3 || index % height === 0);
  const grooves = upright.map((index) => `M${index * across} 0V${bottom}`);
  grooves.push(...level.map((index) => `M0 ${y(index)}H${right}`));
  add(svg, "path", { d: outline, fill: "var(--chocolate)", stroke: "var(--groove)" });
  add(svg, "path", { d: grooves.join(""), stroke: "var(--groove)", "stroke-opacity": 0.3 });
  const radius = Math.max(side * 0.3, 3.5);
  const [x0, y0] = [across / 2, y(0.5)];
  const arm = 2 * radius;
  const cross = `M${x0 - radius} ${y0 - radius}l${arm} ${arm}m0 ${-arm}l${-arm} ${arm}`;
  add(svg, "path", { d: cross, stroke: "#000", "stroke-width": 2 });
  add(svg, "circle", { cx: (col - 0.5) * across, cy: y(row - 0.5), r: radius, fill: "var(--red)" });
}

function drawBites(parent, sides) {
  parent.replaceChildren();
  const board = census.find(sides);
  board?.moves?.forEach((bite, index) => {
    const figure = add(parent, "figure");
    drawBite(figure, sides, bite);
    const caption = add(figure, "figcaption", {}, `${firstMoveName(bite, ...sides)} leaves ${rowsLeft(sides, bite)}.`);
    if (board.hooks[index]) {
      caption.append(" Proved by ");
      add(caption, "code", {}, `chomp enumerate "${board.hooks[index]}"`);
    }
  });
}
