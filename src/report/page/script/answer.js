// The answer for a board: under the map, and beside a list or a plot in which the board was chosen.

view.watch(["board"], () => {
  byId("verdict").textContent = census.describe(view.board());
  drawBites(byId("bites"), view.board());
});

// An answer that stays until another board is shown.
function passingAnswer(element) {
  let shown;
  view.watch(["board"], () => same(view.board(), shown) || element.replaceChildren());
  return {
    // Returns the element that holds the pictures.
    show(sides) {
      shown = sides;
      view.showBoard(sides);
      element.replaceChildren();
      add(element, "p", { class: "verdict" }, census.describe(sides));
      drawBites(add(element, "div", { class: "bites" }), sides);
      return element.lastChild;
    },
    reveal: () => reveal(element.lastChild),
  };
}
