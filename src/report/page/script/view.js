// What is shown: a board, and the height of the tracks. The address holds both, as in ?board=10x42&height=10#plots.
const view = (() => {
  const favourites = [[8, 10], ...census.several.map((board) => board.sides), [4, 5], [2, 3]];
  const usualBoard = favourites.find((sides) => census.find(sides)?.moves) ?? [1, 1];
  const heights = [...(byId("tracks")?.options ?? [])];
  const usualHeight = heights.find((option) => option.defaultSelected)?.value;
  const listeners = [];
  let query = new URLSearchParams(location.search);

  const current = () => ({
    board: parseBoard(query.get("board")) ?? usualBoard,
    height: heights.find((option) => option.value === query.get("height"))?.value ?? usualHeight,
  });
  const announce = () => listeners.forEach((listener) => listener(current()));

  // A step among many, as with the arrow keys, takes no place of its own in the history.
  function change(name, value, isStep) {
    const isNew = query.get(name) !== value;
    query.set(name, value);
    try {
      history[isNew && !isStep ? "pushState" : "replaceState"](null, "", `?${query}${location.hash}`);
    } catch {
      // A page in a sandboxed frame may not change its address. It works all the same.
    }
    announce();
  }

  // A browser refills the controls of a page that it returns to, and may do so after the script has run.
  for (const event of ["popstate", "pageshow"]) {
    window.addEventListener(event, () => {
      query = new URLSearchParams(location.search);
      announce();
    });
  }

  return {
    current,
    showBoard: (sides, isStep = false) => change("board", sides.join("x"), isStep),
    showTracks: (height) => change("height", height, false),
    watch(listener) {
      listeners.push(listener);
      listener(current());
    },
  };
})();
