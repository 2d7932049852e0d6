// The box at the top, which takes a board or a position.
(() => {
  const complaint = byId("find").querySelector(".mistake");
  const complain = (words) => (complaint.textContent = words);

  function show(text) {
    // One number is a square board, and several are rows.
    if (!TIMES.test(text) && /\d\D+\d/.test(text)) return explorer.show(text);
    view.showBoard(parseBoard(text));
    reveal(byId("bites"));
  }

  byId("find").onsubmit = (event) => {
    event.preventDefault();
    complain("");
    unlessMistaken(() => show(byId("wanted").value), complain);
  };
  view.watch(["board"], () => {
    complain("");
    byId("wanted").value = view.board().join("x");
  });
})();
