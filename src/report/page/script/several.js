// The table of boards with several winning moves.
(() => {
  const body = byId("several").tBodies[0];
  const answer = passingAnswer(byId("one-of-several"));
  for (const board of census.several) {
    const row = add(body, "tr", { "data-board": board.sides.join("x") });
    const button = add(add(row, "th", { scope: "row" }), "button", {}, boardName(board.sides));
    add(row, "td", {}, census.moveNames(board) + (board.isComplete ? "" : ", and perhaps more"));
    row.onclick = (event) => {
      button.focus({ preventScroll: true });
      holdStill(row, () => answer.show(board.sides));
      const isByKey = event.detail === 0;
      if (isByKey) answer.reveal();
    };
  }
  if (census.several.length === 0) add(add(body, "tr"), "td", { colspan: 2 }, "This census has none.");

  view.watch(["board"], () => {
    const shown = landscape(view.board()).join("x");
    for (const row of body.rows) row.setAttribute("aria-current", row.dataset.board === shown);
  });
})();
