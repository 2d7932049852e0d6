// Best play, from the P-positions that the solver put in the page and the remoteness of each.
const strategy = (() => {
  const losing = new Map(DATA.losing.split(" ").map((key, index) => [key, DATA.remoteness[index]]));
  const digits = (rows) => rows.map((length) => length.toString(36)).join("");
  const bitesOf = (rows) => rows.flatMap((length, index) => range(1, length).map((col) => [index + 1, col]));
  const winningMoves = (rows) => bitesOf(rows).filter((bite) => losing.has(digits(after(rows, bite))));

  // How many bites are left until only the poison is, when the winner hurries and the loser delays.
  const remoteness = (rows) =>
    losing.get(digits(rows)) ?? 1 + Math.min(...winningMoves(rows).map((bite) => remoteness(after(rows, bite))));

  function bestMove(rows) {
    const [poison, ...bites] = bitesOf(rows);
    const wanted = remoteness(rows) - 1;
    return bites.find((bite) => remoteness(after(rows, bite)) === wanted) ?? poison;
  }

  return { winningMoves, bestMove };
})();
