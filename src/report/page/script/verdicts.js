// The verdict on each first move of a board whose list of moves may be incomplete.
const verdicts = (() => {
  const shapes = DATA.shapes.map(parseRuns);

  // A shape decides the bites from (2,2) to a far corner: those whose hooks fit in it.
  function farCorner(runs, [height, width]) {
    let [rows, longRows, lastRow] = [0, 0, 0];
    for (const [length, count] of runs) {
      if (rows < height && height <= rows + count) lastRow = length;
      rows += count;
      if (length >= width) longRows = rows;
    }
    return [Math.min(height, longRows + 1), Math.min(width, lastRow + 1)];
  }

  function of({ sides, moves }) {
    const [height, width] = sides;
    const wins = moves ?? [];
    // Outside its scope the page lacks the wins that the shapes prove, so it cannot say what else they decide.
    const solved = census.covers(sides) ? shapes : [];
    const farCorners = solved
      .flatMap((runs) => [farCorner(runs, sides), farCorner(runs, [width, height]).reverse()])
      .filter(([row, col]) => row > 1 && col > 1);
    // Each is its near and its far corner.
    const settled = [
      // These leave a smaller board, or an L whose arms differ.
      ...[[1, width], [height, 1], [2, 2]].map((far) => [[1, 1], far]),
      ...farCorners.map((far) => [[2, 2], far]),
      // If one bite eats the square of another, they cannot both win.
      ...wins.flatMap((win) => [[[1, 1], win], [win, sides]]),
    ];
    const isSettled = ([row, col]) =>
      settled.some(([near, far]) => near[0] <= row && row <= far[0] && near[1] <= col && col <= far[1]);
    const verdict = (bite) => (wins.some((win) => same(win, bite)) ? "wins" : isSettled(bite) ? "loses" : "open");

    // The edges of the rectangles cut the board into blocks, each wholly open or wholly settled.
    const [rows, columns] = [0, 1].map((axis) => {
      const edges = [...new Set(settled.flatMap(([near, far]) => [near[axis], far[axis] + 1]))].sort((a, b) => a - b);
      return edges.slice(1).map((end, index) => [edges[index], end - edges[index]]);
    });
    const blocks = rows.flatMap(([row, down]) => columns.map(([col, across]) => [[row, col], down * across]));
    const open = blocks.reduce((sum, [first, count]) => sum + (isSettled(first) ? 0 : count), 0);
    const corner = [0, 1].map((axis) => Math.max(2, ...[...farCorners, ...wins].map((bite) => bite[axis])));
    return { verdict, corner, counts: { wins: wins.length, loses: height * width - 1 - wins.length - open, open } };
  }

  return { of };
})();
