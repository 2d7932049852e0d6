// What is shown. The address holds all of it, as in ?board=10x42&height=10#plots, so links, reloads and Back work.
const view = (() => {
  const favourites = [[8, 10], ...census.several.map((board) => board.sides), [4, 5], [2, 3]];
  const usualBoard = favourites.find((sides) => census.mapped(sides)?.moves) ?? [1, 1];
  const listeners = [];
  let query = new URLSearchParams(location.search);

  const get = (name) => query.get(name) ?? undefined;
  const address = (section, values) => `?${values}${section}`.replaceAll("%2C", ",");

  // `section` is where a link to the new view opens. An empty value leaves the address.
  // Steps of one kind, as with the arrow keys, share one place in the history.
  function change(section, values, kindOfStep) {
    const changed = Object.keys(values).filter((name) => (get(name) ?? "") !== String(values[name]));
    for (const name of changed) {
      if (values[name] === "") query.delete(name);
      else query.set(name, values[name]);
    }
    const staysInPlace = changed.length === 0 || (kindOfStep !== undefined && history.state === kindOfStep);
    const state = changed.length === 0 && kindOfStep !== undefined ? history.state : kindOfStep;
    try {
      history[staysInPlace ? "replaceState" : "pushState"](state, "", address(section, query));
    } catch {
      // A page in a sandboxed frame may not change its address. It works all the same.
    }
    for (const { names, listener } of listeners) {
      if (names.some((name) => name in values)) listener();
    }
  }

  // A browser refills the controls of a page that it returns to, and may do so after the script has run.
  for (const event of ["popstate", "pageshow"]) {
    window.addEventListener(event, () => {
      query = new URLSearchParams(location.search);
      for (const { listener } of listeners) listener();
    });
  }

  return {
    get,
    change,
    link: (section, values) => address(section, new URLSearchParams(values)),
    board: () => unlessMistaken(() => parseBoard(get("board") ?? "")) ?? usualBoard,
    showBoard: (sides, isStep = false) => change("", { board: sides.join("x") }, isStep ? "board" : undefined),
    // Calls the listener now, and whenever one of these names is set.
    watch(names, listener) {
      listeners.push({ names, listener });
      listener();
    },
  };
})();
