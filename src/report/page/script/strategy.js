// Perfect play, from the list of P-positions that the solver put in the page.
const strategy = (() => {
  const losing = new Set(DATA.losing.split(" "));
  const digits = (rows) => rows.map((length) => length.toString(36)).join("");
  const bitesOf = (rows) => rows.flatMap((length, index) => range(1, length).map((col) => [index + 1, col]));
  const winningMoves = (rows) => bitesOf(rows).filter((bite) => losing.has(digits(after(rows, bite))));

  // Where nothing wins, eating one square leaves the most room for a mistake.
  const bestMove = (rows) => winningMoves(rows)[0] ?? [rows.length, rows.at(-1)];

  return { winningMoves, bestMove };
})();
