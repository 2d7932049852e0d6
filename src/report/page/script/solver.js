// Solves every position that fits in a given one, and gives best play.
//
// The positions are ranked in lexicographic order, so a bite always lowers the rank. One pass goes up the ranks. A
// position that nothing has marked is P, and marks as N every position that is one bite away from leaving it.
// The table holds the remoteness: how many bites are left until only the poison is, when the winner hurries and the
// loser delays. It is even exactly at a P-position.
const solver = (() => {
  const MOST_SIDE = 100;
  const MOST_POSITIONS = 20_000_000;
  const LIMIT =
    `The page solves a position of up to ${MOST_SIDE} rows and ${MOST_SIDE} columns, if at most ` +
    `${grouped(MOST_POSITIONS)} positions fit in it. That takes in all within 13×13, 10×18, 6×45 or 4×100.`;

  // A rank is the sum over the rows of before[row][length]: how many ways the rows from that one on can start shorter.
  function ranking(shape) {
    const before = [];
    for (let row = shape.length - 1; row >= 0; row--) {
      const tails = (length) => before[row + 1]?.[Math.min(length, shape[row + 1]) + 1] ?? 1;
      before[row] = [0];
      for (let length = 0; length <= shape[row]; length++) before[row].push(before[row][length] + tails(length));
    }
    return before;
  }

  function sweep(shape, before) {
    const table = new Uint16Array(before[0].at(-1));
    const rows = new Int32Array(shape.length);

    function unrank(rank) {
      for (let row = 0; row < rows.length; row++) {
        rows[row] = 0;
        while (before[row][rows[row] + 1] <= rank) rows[row]++;
        rank -= before[row][rows[row]];
      }
    }

    function longestDefence(rank) {
      let most = 0;
      for (let col = 0, height = rows.length; col < rows[0]; col++) {
        while (rows[height - 1] <= col) height--;
        // Up the column, each bite cuts one row more. The last in the first column leaves rank 0, which is nothing.
        for (let row = height - 1, left = rank; row >= 0; row--) {
          left -= before[row][rows[row]] - before[row][col];
          if (left > 0) most = Math.max(most, table[left] + 1);
        }
      }
      return most;
    }

    // One bite leaves a run of equal rows, so undoing it lengthens the first few of them.
    function markLonger(row, longest, rank, remoteness) {
      const shortest = rows[row];
      for (let length = shortest + 1; length <= Math.min(longest, shape[row]); length++) {
        const longer = rank + before[row][length] - before[row][shortest];
        if (table[longer] === 0 || table[longer] > remoteness) table[longer] = remoteness;
        if (row + 1 < rows.length && rows[row + 1] === shortest) markLonger(row + 1, length, longer, remoteness);
      }
    }

    for (let rank = 1; rank < table.length; rank++) {
      if (table[rank] !== 0) continue;
      unrank(rank);
      table[rank] = longestDefence(rank);
      for (let row = 0; row < rows.length; row++) markLonger(row, row > 0 ? rows[row - 1] : shape[0], rank, table[rank] + 1);
    }
    return table;
  }

  // The latest few, newest first.
  let solved = [];

  function remotenessWithin(shape) {
    const known = solved.find((it) => shape.every((length, row) => length <= it.shape[row]));
    if (known) return known.remoteness;
    const before = ranking(shape).map((counts) => Int32Array.from(counts));
    const table = sweep(shape, before);
    const remoteness = (rows) => table[rows.reduce((rank, length, row) => rank + before[row][length], 0)];
    solved = [{ shape, remoteness }, ...solved.slice(0, 1)];
    return remoteness;
  }

  // Reads a position that is within the limit.
  function read(text) {
    const rows = parsePosition(text);
    if (Math.max(rows.length, rows[0]) <= MOST_SIDE && ranking(rows)[0].at(-1) - 1 <= MOST_POSITIONS) return rows;
    throw new Mistake(`That is too large. ${LIMIT} The command chomp analyze answers for larger ones.`);
  }

  // Each bite but the poison, with the remoteness of what it leaves.
  function options(rows) {
    const remoteness = remotenessWithin(rows);
    return bitesOf(rows).slice(1).map((bite) => ({ bite, left: remoteness(after(rows, bite)) }));
  }

  const winningMoves = (rows) => options(rows).filter(({ left }) => left % 2 === 0).map(({ bite }) => bite);

  function bestMove(rows) {
    const wanted = remotenessWithin(rows)(rows) - 1;
    return options(rows).find(({ left }) => left === wanted)?.bite ?? [1, 1];
  }

  return { LIMIT, read, winningMoves, bestMove };
})();
