// The box that a board is typed in, and the answer for the board that is shown.
(() => {
  byId("find").onsubmit = (event) => {
    event.preventDefault();
    const sides = parseBoard(byId("wanted").value);
    if (sides) {
      view.showBoard(sides);
    } else {
      byId("verdict").textContent = "Write a board as HEIGHTxWIDTH, such as 8x10.";
      byId("bites").replaceChildren();
    }
    reveal(byId("verdict"));
  };

  view.watch(({ board }) => {
    byId("wanted").value = board.join("x");
    byId("verdict").textContent = census.describe(board);
    drawBites(byId("bites"), board);
  });
})();
