// The table of boards with several winning moves.
(() => {
  const body = byId("several").tBodies[0];
  for (const board of census.several) {
    const row = add(body, "tr", { "data-board": board.sides.join("x") });
    const button = add(add(row, "th", { scope: "row" }), "button", {}, boardName(board.sides));
    add(row, "td", {}, census.moveNames(board) + (board.isComplete ? "" : ", and perhaps more"));
    row.onclick = () => {
      button.focus({ preventScroll: true });
      holdStill(row, () => view.showBoard(board.sides));
      reveal(byId("verdict"));
    };
  }
  if (census.several.length === 0) add(add(body, "tr"), "td", { colspan: 2 }, "This census has none.");

  view.watch(({ board }) => {
    for (const row of body.rows) row.setAttribute("aria-current", row.dataset.board === landscape(board).join("x"));
  });
})();
