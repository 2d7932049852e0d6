// The heat map of boards, and the winning bites of the chosen one.
(() => {
  const PAGE = 28;
  const widest = DATA.rows[0].length;
  let chosen = [1, 1];
  let firstShown = 0;

  // The winning bites: null if the board is unsolved, and undefined if it is not in the census.
  function winningMoves(height, width) {
    if (height > width) {
      const mirrored = winningMoves(width, height);
      return mirrored && mirrored.map(([row, col]) => [col, row]).sort((a, b) => a[0] - b[0]);
    }
    const flat = DATA.rows[height - 1]?.[width - height];
    return flat && range(1, flat.length / 2).map((index) => flat.slice(2 * index - 2, 2 * index));
  }

  function describe(height, width) {
    const moves = winningMoves(height, width);
    const board = `${height}×${width}`;
    if (moves === undefined) return `${board} is not in this census.`;
    if (moves === null) return `${board} is not solved yet.`;
    if (moves.length === 0) return `${board} has no winning move: the first player must eat the poison.`;
    const names = listed(moves.map((bite) => firstMoveName(bite, height, width)), "and");
    return `${board} has ${moves.length} winning first move${moves.length > 1 ? "s" : ""}: ${names}.`;
  }

  function drawHeatMap(first) {
    firstShown = first;
    const widths = range(first, Math.min(first + PAGE - 1, widest));
    const table = byId("heat");
    table.replaceChildren();
    table.classList.toggle("long", widths.at(-1) > 999);
    const head = add(table, "tr");
    add(head, "th");
    for (const width of widths) add(add(head, "th", { scope: "col" }), "span", {}, width);
    for (const height of range(1, DATA.rows.length)) {
      const isListed = (width) => height <= width && winningMoves(height, width) !== undefined;
      if (!widths.some(isListed)) continue;
      const line = add(table, "tr");
      add(line, "th", { scope: "row" }, height);
      for (const width of widths) {
        if (!isListed(width)) {
          add(line, "td");
          continue;
        }
        const count = winningMoves(height, width)?.length;
        const look = count === undefined ? "unsolved" : `moves-${Math.min(count, 3)}`;
        const words = describe(height, width);
        const attributes = { id: `board-${height}x${width}`, class: look, title: words, "aria-label": words };
        add(line, "td", attributes, count === 1 ? "" : (count ?? "?")).onclick = () => choose(height, width).focus();
      }
    }
    byId("narrower").disabled = first === 1;
    byId("wider").disabled = widths.at(-1) === widest;
    byId("narrower").hidden = byId("wider").hidden = widest <= PAGE;
  }

  // Long boards are squeezed, so the marks have a size of their own.
  function drawBite(height, width, [row, col]) {
    const side = Math.max(Math.min(24, 340 / Math.max(height, width)), 8);
    const [across, down] = [width, height].map((count) => Math.min(side, 720 / count));
    const [right, bottom] = [across * width, down * height];
    const y = (rows) => (DATA.poisonAtTop ? rows * down : bottom - rows * down);
    const figure = add(byId("bites"), "figure");
    const name = firstMoveName([row, col], height, width);
    const frame = { viewBox: `-6 -6 ${right + 12} ${bottom + 12}`, width: right + 12, role: "img", "aria-label": name };
    const svg = add(figure, "svg", frame);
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
    const blocks = [[row - 1, width], [height + 1 - row, col - 1]].filter(([count, length]) => count > 0 && length > 0);
    const left = listed(blocks.map(([count, length]) => `${count} row${count > 1 ? "s" : ""} of ${length}`), "and");
    add(figure, "figcaption", {}, `${name} leaves ${left}.`);
  }

  // Returns the board's cell, if it has one.
  function choose(height, width) {
    byId("verdict").textContent = describe(height, width);
    byId("bites").replaceChildren();
    const moves = winningMoves(height, width);
    if (moves === undefined) return null;
    for (const bite of moves ?? []) drawBite(height, width, bite);
    chosen = [Math.min(height, width), Math.max(height, width)];
    const first = chosen[1] - ((chosen[1] - 1) % PAGE);
    if (first !== firstShown) drawHeatMap(first);
    const cell = byId(`board-${chosen.join("x")}`);
    for (const other of byId("heat").querySelectorAll("td[class]")) {
      other.tabIndex = other === cell ? 0 : -1;
      other.setAttribute("aria-selected", other === cell);
    }
    return cell;
  }

  function step(down, across) {
    const [height, width] = [chosen[0] + down, chosen[1] + across];
    return height <= width && winningMoves(height, width) !== undefined ? choose(height, width) : null;
  }

  function turnPage(direction) {
    const width = Math.min(Math.max(chosen[1] + direction * PAGE, 1), widest);
    const heights = range(1, Math.min(chosen[0], width)).filter((height) => winningMoves(height, width) !== undefined);
    return choose(heights.at(-1), width);
  }

  byId("heat").onkeydown = (event) => {
    const pages = { PageUp: -1, PageDown: 1 };
    if (!(event.key in ARROWS || event.key in pages)) return;
    event.preventDefault();
    (event.key in ARROWS ? step(...ARROWS[event.key]) : turnPage(pages[event.key]))?.focus();
  };
  byId("narrower").onclick = () => turnPage(-1);
  byId("wider").onclick = () => turnPage(1);
  byId("find").onsubmit = (event) => {
    event.preventDefault();
    const sides = byId("wanted").value.match(/^\s*(\d+)\s*(?:[xX×]\s*(\d+)\s*)?$/);
    if (sides) return choose(Number(sides[1]), Number(sides[2] ?? sides[1]));
    byId("verdict").textContent = "Write a board as HEIGHTxWIDTH, such as 8x10.";
    byId("bites").replaceChildren();
  };

  const several = DATA.rows.flatMap((row, index) =>
    row.flatMap((flat, offset) => (flat?.length > 2 ? [[index + 1, index + 1 + offset, flat.length / 2]] : [])));
  for (const [height, width, count] of several) {
    const name = `${height}×${width}${count > 2 ? ` (${count})` : ""}`;
    add(byId("several"), "button", {}, name).onclick = () => choose(height, width).focus();
  }
  if (several.length === 0) byId("several").textContent = "This census has none.";
  const favourites = [[8, 10], ...several, [4, 5], [2, 3]];
  const opening = favourites.find(([height, width]) => winningMoves(height, width)) ?? [1, 1];
  choose(opening[0], opening[1]);

  byId("tracks")?.addEventListener("change", (event) => {
    for (const figure of document.querySelectorAll("[data-height]")) {
      figure.hidden = figure.dataset.height !== event.target.value;
    }
  });
})();
