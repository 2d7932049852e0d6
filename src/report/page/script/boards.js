// What the census knows about each board, and how that is said.
const census = (() => {
  // By "height,width", with height <= width. The moves are null if nothing is known of them.
  const boards = new Map();
  const unknown = (sides) => ({ sides, moves: null, isComplete: false, hooks: [] });
  const entry = (sides) => {
    if (!boards.has(String(sides))) boards.set(String(sides), unknown(sides));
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

  // A word for each board. A move is its row in base 36, then how far its column is past the last one in that row.
  function unpack([height, firstWidth, words], sides) {
    const index = sides[1] - firstWidth;
    const upToIt = sides[0] === height && index >= 0 ? words.split(" ", index + 1) : [];
    if (upToIt[index] === undefined) return undefined;
    const columns = Array(height + 1).fill(0);
    function read(move) {
      const row = parseInt(move[0], 36);
      return [row, (columns[row] += Number(move.slice(1)))];
    }
    return upToIt.map((word) => word.split(",").filter(Boolean).map(read)).at(-1);
  }

  function byTheorem([height, width]) {
    if (height === 1) return { moves: width === 1 ? [] : [[1, 2]], theorem: "Leave only the poison." };
    if (height === 2) return { moves: [[2, width]], theorem: "Always leave the poison's line one square the longer." };
    return height === width ? { moves: [[2, 2]], theorem: "Leave two equal arms, then mirror every bite." } : undefined;
  }

  function findLandscape(sides) {
    const board = mapped(sides) ?? unknown(sides);
    if (board.isComplete) return board;
    const packed = DATA.packed.map((run) => unpack(run, sides)).find(Boolean);
    const whole = byTheorem(sides) ?? (packed && { moves: packed });
    return whole ? { ...board, ...whole, isComplete: true, hooks: [] } : board;
  }

  const mapped = (sides) => boards.get(String(landscape(sides)));

  // Whether the page has every move that its database knows on the board.
  function covers(sides) {
    const [height, width] = landscape(sides);
    const fitsIn = (limit) => height <= Math.min(...limit) && width <= Math.max(...limit);
    return !DATA.scope || DATA.scope.limits.some(fitsIn) || height * width <= (DATA.scope.mostSquares ?? 0);
  }

  // What is known of any board, turned as it is asked for.
  function find(sides) {
    const board = findLandscape(landscape(sides));
    if (sides[0] <= sides[1]) return board;
    // Winning bites run from right to left down the board, so mirroring reverses their order.
    const moves = board.moves && board.moves.map(([row, col]) => [col, row]).reverse();
    return { ...board, sides, moves, hooks: [...board.hooks].reverse() };
  }

  const moveNames = ({ sides, moves }) => listed(moves.map((bite) => firstMoveName(bite, ...sides)), "and");

  function describeMoves(board) {
    const name = boardName(board.sides);
    if (board.moves === null) {
      const why = covers(board.sides) ? "is not solved yet" : "is not on this page";
      return `${name} ${why}. The first player wins, but no winning move is known here.`;
    }
    if (board.moves.length === 0) return `${name} has no winning move: the first player must eat the poison.`;
    const moves = `${counted(board.moves.length, "winning first move")}: ${moveNames(board)}.`;
    return board.isComplete ? `${name} has ${moves}` : `${name} has at least ${moves} There may be others.`;
  }

  function describe(sides) {
    const board = find(sides);
    return describeMoves(board) + (board.nimValue === undefined ? "" : ` Its nim-value is ${board.nimValue}.`);
  }

  const all = [...boards.values()].sort((a, b) => a.sides[0] - b.sides[0] || a.sides[1] - b.sides[1]);
  return { all, several: all.filter((board) => board.moves?.length > 1), mapped, covers, find, describe, moveNames };
})();
