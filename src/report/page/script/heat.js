// The heat map of boards, a page of widths at a time.
(() => {
  const PAGE = 28;
  const table = byId("heat");
  const widest = census.all.reduce((most, board) => Math.max(most, board.sides[1]), 1);
  const firstOfPage = (width) => width - ((width - 1) % PAGE);
  let chosen = [1, 1];
  let firstShown = 0;
  let isPointing = false;
  const showsNimValues = () => view.get("nim") === "1" && DATA.nimValues.length > 0;

  // By the class of a cell: a sample of its text, and what it means.
  const MEANINGS = {
    "moves-1": ["", "one move"],
    "moves-2": ["2", "two"],
    "moves-3": ["3", "three or more"],
    "moves-0": ["0", "none"],
    searched: ["1+", "searched: there may be more"],
    unsolved: ["?", "not solved"],
    valued: ["7", "the board's nim-value"],
    unvalued: ["", "nim-value not computed"],
    blank: ["", "taller than wide (see its mirror image), or not on the map"],
  };

  function look({ moves, isComplete, nimValue }) {
    if (table.classList.contains("nim")) return nimValue === undefined ? ["unvalued", ""] : ["valued", nimValue];
    if (moves === null) return ["unsolved", "?"];
    if (!isComplete) return ["searched", `${moves.length}+`];
    return [`moves-${Math.min(moves.length, 3)}`, moves.length === 1 ? "" : moves.length];
  }

  // It explains only what some board of the map looks like.
  function drawLegend() {
    const used = new Set(census.all.map((board) => look(board)[0])).add("blank");
    byId("legend").replaceChildren();
    for (const [style, [sample, meaning]] of Object.entries(MEANINGS).filter(([style]) => used.has(style))) {
      const item = add(byId("legend"), "li");
      add(item, "span", { class: style }, sample);
      item.append(meaning);
    }
  }

  function addCell(line, board) {
    const [style, text] = look(board);
    const words = census.describe(board.sides);
    const attributes = { id: `board-${board.sides.join("x")}`, class: style, title: words, "aria-label": words };
    const cell = add(line, "td", attributes, text);
    cell.onclick = () => {
      isPointing = true;
      view.showBoard(board.sides);
      isPointing = false;
      cell.focus({ preventScroll: true });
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
        const board = height <= width && census.mapped([height, width]);
        if (board) addCell(line, board);
        else add(line, "td");
      }
    }
    byId("narrower").disabled = first === 1;
    byId("wider").disabled = widths.at(-1) === widest;
    byId("narrower").hidden = byId("wider").hidden = widest <= PAGE;
  }

  const chosenCell = () => byId(`board-${chosen.join("x")}`);

  // A board that is not on the map selects no cell, but the keys go on from the last one.
  function select() {
    const board = view.board();
    const isListed = census.mapped(board) !== undefined;
    if (isListed) chosen = landscape(board);
    if (firstOfPage(chosen[1]) !== firstShown) draw(firstOfPage(chosen[1]));
    for (const cell of table.querySelectorAll("td[class]")) {
      cell.tabIndex = cell === chosenCell() ? 0 : -1;
      cell.setAttribute("aria-selected", isListed && cell === chosenCell());
    }
    if (!isPointing) revealWithin(table.parentElement, chosenCell());
  }

  // Shows the nearest of the boards whose offset from the chosen one has a distance.
  function moveTo(isStep, distance) {
    const away = ({ sides }) => distance(sides[0] - chosen[0], sides[1] - chosen[1], sides[1]) ?? Infinity;
    const nearest = census.all.reduce((best, board) => (away(board) < away(best) ? board : best));
    if (away(nearest) < Infinity) view.showBoard(nearest.sides, isStep);
  }

  const step = (down, across) =>
    moveTo(true, (rows, columns) =>
      Math.sign(rows) === down && Math.sign(columns) === across ? Math.abs(rows + columns) : undefined);
  const turnPage = (direction) =>
    moveTo(false, (rows, columns, width) =>
      Math.sign(firstOfPage(width) - firstShown) === direction
        ? Math.abs(columns - direction * PAGE) + Math.abs(rows) / widest
        : undefined);

  table.onkeydown = (event) => {
    if (event.altKey || event.metaKey) return;
    const pages = { PageUp: -1, PageDown: 1 };
    const isChoice = ["Enter", " "].includes(event.key);
    if (event.key in ARROWS) step(...ARROWS[event.key]);
    else if (event.key in pages) turnPage(pages[event.key]);
    else if (isChoice) view.showBoard(chosen);
    else return;
    event.preventDefault();
    chosenCell().focus({ preventScroll: true });
    reveal(isChoice ? byId("bites") : table.parentElement);
  };
  byId("narrower").onclick = () => turnPage(-1);
  byId("wider").onclick = () => turnPage(1);
  byId("nim").onchange = () => view.change("", { board: view.board().join("x"), nim: byId("nim").checked ? 1 : "" });
  view.watch(["nim"], () => {
    byId("nim").checked = showsNimValues();
    if (firstShown && table.classList.contains("nim") === showsNimValues()) return;
    table.classList.toggle("nim", showsNimValues());
    drawLegend();
    firstShown = 0;
    select();
  });
  view.watch(["board"], select);
})();
