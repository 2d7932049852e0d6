// The marks of each plot: where they lie in its picture, and which board and bite each stands for.
const marks = (() => {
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
    const placed = (mark) => ({ ...mark, x: corner[0] + across(mark.at[0]), y: corner[1] + y.length - up(mark.at[1]) });
    return { map, bites, tracks }[kind](Number(height)).map(placed);
  }

  const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

  // The mark that a point means, if any is within reach.
  function nearest(all, point, reach) {
    // A plot draws the moves of boards with several over the rest, so they are found first.
    const cost = (mark) => distance(mark, point) - (census.find(mark.sides).moves?.length > 1 ? 1 : 0);
    const best = (some) => some.reduce((one, other) => (one && cost(one) <= cost(other) ? one : other), undefined);
    const near = all.filter((mark) => distance(mark, point) <= reach);
    // The largest board of a map is 24 points wide.
    const shaded = () => all.filter((mark) => mark.isFaint && distance(mark, point) <= Math.max(reach, 17));
    return best(near.filter((mark) => !mark.isFaint)) ?? best(shaded());
  }

  // The other boards whose marks run together with this one, nearest first.
  function crowd(all, mark) {
    const near = all.filter((other) => !other.isFaint && distance(other, mark) <= 2.5);
    near.sort((a, b) => distance(a, mark) - distance(b, mark));
    const bySides = new Map(near.map((other) => [String(other.sides), other]));
    bySides.delete(String(mark.sides));
    return [...bySides.values()];
  }

  return { of, nearest, crowd };
})();
