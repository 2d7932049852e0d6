// The marks of each plot: where they lie in its picture, and which board and bite each stands for.
const marks = (() => {
  // In points: the side of a shaded board that is not taken for a marked one beside it, and the least step of a key.
  const LARGE_ENOUGH_TO_MEAN = 6;
  const STRIDE = 6;

  // From values to the picture's coordinates. The solver says how it drew the axes.
  function scale({ ends, length, isLogarithmic }) {
    const [start, end] = isLogarithmic ? ends.map(Math.log) : ends;
    return (value) => (length * ((isLogarithmic ? Math.log(value) : value) - start)) / (end - start);
  }

  const solved = () => census.all.filter((board) => board.moves && !board.isSearched);

  // A faint mark is a board that is only shaded: it is read where no other is near, and the keys pass over it.
  const map = () =>
    census.all.map(({ sides, moves, isComplete }) => ({
      sides,
      at: [sides[1], sides[0]],
      isFaint: !moves || (moves.length === 1 && isComplete),
    }));

  function bites() {
    const share = (index, side) => (DATA.bySize ? 1 - (index - 1) / side : (index - 1) / side);
    const ofBoard = ({ sides, moves }) =>
      moves.map((bite) => ({ sides, bite, at: [share(bite[1], sides[1]), share(bite[0], sides[0])] }));
    return solved().flatMap(ofBoard).sort((a, b) => (a.at[0] - b.at[0]) * (DATA.bySize ? -1 : 1));
  }

  function tracks(height) {
    const boards = solved().filter(({ sides }) => sides.includes(height));
    const widths = boards.map(({ sides }) => sides[0] + sides[1] - height);
    return widths.flatMap((width) =>
      census
        .find([height, width])
        .moves.filter(([row, col]) => row > 1 && col > 1)
        .map((bite) => ({ sides: [height, width], bite, at: [width, bite[1] - 1] })));
  }

  function of({ kind, height, frame }) {
    const { corner, x, y } = JSON.parse(frame);
    const [across, up] = [scale(x), scale(y)];
    const cellSide = ([width, height]) =>
      Math.min(across(width + 0.5) - across(width - 0.5), Math.abs(up(height + 0.5) - up(height - 0.5)));
    const placed = (mark) => ({
      ...mark,
      x: corner[0] + across(mark.at[0]),
      y: corner[1] + y.length - up(mark.at[1]),
      side: mark.isFaint ? cellSide(mark.at) : 0,
    });
    return { map, bites, tracks }[kind](Number(height)).map(placed);
  }

  const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

  const least = (all, cost) => all.reduce((one, other) => (one && cost(one) <= cost(other) ? one : other), undefined);

  // The mark that a point means, if any is within reach.
  function nearest(all, point, reach) {
    const away = (mark) => distance(mark, point);
    // The largest board of a map is 24 points wide.
    const near = all.filter((mark) => away(mark) <= (mark.isFaint ? Math.max(reach, 17) : reach));
    const closest = least(near, away);
    if (closest?.side >= LARGE_ENOUGH_TO_MEAN) return closest;
    // A plot draws the moves of boards with several over the rest, so those win a tie.
    const cost = (mark) => away(mark) - (census.find(mark.sides).moves?.length > 1 ? 0.25 : 0);
    return least(near.filter((mark) => !mark.isFaint), cost) ?? closest;
  }

  // Where an arrow key leads: to the next mark that way, and past those that crowd round this one.
  function toward(all, from, [down, across]) {
    const along = (mark) => (mark.x - from.x) * across + (mark.y - from.y) * down;
    const aside = (mark) => Math.abs((mark.x - from.x) * down + (mark.y - from.y) * across);
    const ahead = all.filter((mark) => along(mark) > 0);
    const clear = ahead.filter((mark) => along(mark) >= STRIDE);
    return least(clear.length > 0 ? clear : ahead, (mark) => along(mark) + 2 * aside(mark)) ?? from;
  }

  // The other boards whose marks run together with this one, nearest first.
  function crowd(all, mark) {
    const near = all.filter((other) => !other.isFaint && distance(other, mark) <= 2.5);
    near.sort((a, b) => distance(a, mark) - distance(b, mark));
    const bySides = new Map(near.map((other) => [String(other.sides), other]));
    bySides.delete(String(mark.sides));
    return [...bySides.values()];
  }

  return { of, nearest, toward, crowd };
})();
