// The heat map of boards, a page of widths at a time.
(() => {
  const PAGE = 28;
  const table = byId("heat");
  const widest = census.all.reduce((most, board) => Math.max(most, board.sides[1]), 1);
  const firstOfPage = (width) => width - ((width - 1) % PAGE);
  let chosen = [1, 1];
  let firstShown = 0;

  function look({ moves, isComplete }) {
    if (moves === null) return ["unsolved", "?"];
    if (!isComplete) return ["searched", `${moves.length}+`];
    return [`moves-${Math.min(moves.length, 3)}`, moves.length === 1 ? "" : moves.length];
  }

  function addCell(line, board) {
    const [style, count] = look(board);
    const words = census.describe(board.sides);
    const attributes = { id: `board-${board.sides.join("x")}`, class: style, title: words, "aria-label": words };
    const cell = add(line, "td", attributes, byId("nim").checked ? (board.nimValue ?? "") : count);
    cell.onclick = () => {
      view.showBoard(board.sides);
      cell.focus({ preventScroll: true });
      reveal(byId("verdict"));
    };
  }

  function draw(first) {
    firstShown = first;
    const widths = range(first, Math.min(first + PAGE - 1, widest));
    const onPage = census.all.filter(({ sides }) => firstOfPage(sides[1]) === first);
    const heights = new Set(onPage.map(({ sides }) => sides[0]));
    table.replaceChildren();
    table.classList.toggle("long", widths.at(-1) > 999);
    const head = add(table, "tr");
    add(head, "th");
    for (const width of widths) add(add(head, "th", { scope: "col" }), "span", {}, width);
    for (const height of heights) {
      const line = add(table, "tr");
      add(line, "th", { scope: "row" }, height);
      for (const width of widths) {
        const board = height <= width && census.find([height, width]);
        if (board) addCell(line, board);
        else add(line, "td");
      }
    }
    byId("narrower").disabled = first === 1;
    byId("wider").disabled = widths.at(-1) === widest;
    byId("narrower").hidden = byId("wider").hidden = widest <= PAGE;
  }

  const chosenCell = () => byId(`board-${chosen.join("x")}`);

  // A board that is not in the census selects no cell, but the keys go on from the last one.
  function select({ board }) {
    const isListed = census.find(board) !== undefined;
    if (isListed) chosen = landscape(board);
    if (firstOfPage(chosen[1]) !== firstShown) draw(firstOfPage(chosen[1]));
    for (const cell of table.querySelectorAll("td[class]")) {
      cell.tabIndex = cell === chosenCell() ? 0 : -1;
      cell.setAttribute("aria-selected", isListed && cell === chosenCell());
    }
    revealWithin(table.parentElement, chosenCell());
  }

  // Shows the nearest of the boards whose offset from the chosen one has a distance.
  function moveTo(distance) {
    const away = ({ sides }) => distance(sides[0] - chosen[0], sides[1] - chosen[1], sides[1]) ?? Infinity;
    const nearest = census.all.reduce((best, board) => (away(board) < away(best) ? board : best));
    if (away(nearest) < Infinity) view.showBoard(nearest.sides, true);
  }

  const step = (down, across) =>
    moveTo((rows, columns) =>
      Math.sign(rows) === down && Math.sign(columns) === across ? Math.abs(rows + columns) : undefined);
  const turnPage = (direction) =>
    moveTo((rows, columns, width) =>
      Math.sign(firstOfPage(width) - firstShown) === direction
        ? Math.abs(columns - direction * PAGE) + Math.abs(rows) / widest
        : undefined);

  table.onkeydown = (event) => {
    const pages = { PageUp: -1, PageDown: 1 };
    if (!(event.key in ARROWS || event.key in pages) || event.altKey || event.metaKey) return;
    event.preventDefault();
    if (event.key in ARROWS) step(...ARROWS[event.key]);
    else turnPage(pages[event.key]);
    chosenCell().focus();
  };
  byId("narrower").onclick = () => turnPage(-1);
  byId("wider").onclick = () => turnPage(1);
  byId("nim").onchange = () => {
    draw(firstShown);
    select(view.current());
  };
  view.watch(select);
})();
