// What the census knows about each board, and how that is said.
const census = (() => {
  // By "height,width", with height <= width. The moves are null if nothing is known of them.
  const boards = new Map();
  const entry = (sides) => {
    if (!boards.has(String(sides))) boards.set(String(sides), { sides, moves: null, isComplete: false, hooks: [] });
    return boards.get(String(sides));
  };
  const pairs = (flat) => range(1, flat.length / 2).map((index) => flat.slice(2 * index - 2, 2 * index));

  DATA.rows.forEach((row, index) =>
    row.forEach((flat, offset) => {
      const board = entry([index + 1, index + 1 + offset]);
      if (flat) Object.assign(board, { moves: pairs(flat), isComplete: true });
    }));
  for (const [height, width, isComplete, ...proofs] of DATA.searched) {
    const moves = proofs.map(([row, col]) => [row, col]);
    const hooks = proofs.map(([, , hook]) => DATA.hooks[hook]);
    Object.assign(entry([height, width]), { moves, hooks, isComplete: Boolean(isComplete), isSearched: true });
  }
  for (const [height, width, nimValue] of DATA.nimValues) entry([height, width]).nimValue = nimValue;

  // The board, turned as it is asked for, or undefined if it is not in the census.
  function find(sides) {
    const board = boards.get(String(landscape(sides)));
    if (!board || sides[0] <= sides[1]) return board;
    // Winning bites run from right to left down the board, so mirroring reverses their order.
    const moves = board.moves && board.moves.map(([row, col]) => [col, row]).reverse();
    return { ...board, sides, moves, hooks: [...board.hooks].reverse() };
  }

  const moveNames = ({ sides, moves }) => listed(moves.map((bite) => firstMoveName(bite, ...sides)), "and");

  function describeMoves(board) {
    const name = boardName(board.sides);
    if (board.moves === null) return `${name} is not solved yet.`;
    if (board.moves.length === 0) return `${name} has no winning move: the first player must eat the poison.`;
    const moves = `${counted(board.moves.length, "winning first move")}: ${moveNames(board)}.`;
    return board.isComplete ? `${name} has ${moves}` : `${name} has at least ${moves} There may be others.`;
  }

  function describe(sides) {
    const board = find(sides);
    if (!board) return `${boardName(sides)} is not in this census.`;
    return describeMoves(board) + (board.nimValue === undefined ? "" : ` Its nim-value is ${board.nimValue}.`);
  }

  const all = [...boards.values()].sort((a, b) => a.sides[0] - b.sides[0] || a.sides[1] - b.sides[1]);
  return { all, several: all.filter((board) => board.moves?.length > 1), find, describe, moveNames };
})();
