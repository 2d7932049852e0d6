// Any position, with who wins it and how. The reader bites for both sides.
const explorer = (() => {
  const USUAL = "5x8";
  const complaint = byId("set-up").querySelector(".mistake");
  const complain = (words) => (complaint.textContent = words);
  let start, bites, rows;
  const change = (from, taken) => view.change("#position", { position: positionText(from), bites: bitesText(taken) });
  const drawBar = chocolateBar(byId("explored"), "explored", (bite) => change(start, [...bites, bite]));

  function outcome(winning) {
    if (rows.length === 0) return "Whoever ate the poison has lost.";
    const name = positionName(rows);
    if (winning.length === 0) return `${name} is a P-position: the player to move loses, whatever they bite.`;
    const names = winning.map((bite) => moveName(bite, start, bites.length));
    return `${name} is an N-position: the player to move wins with ${listed(names, "or")}.`;
  }

  function draw() {
    complain("");
    const linked = () => solver.read(view.get("position") ?? USUAL);
    start = unlessMistaken(linked, (words) => complain(`The link's position is not shown. ${words}`)) ?? solver.read(USUAL);
    [bites, rows] = [[], start];
    for (const bite of parseBites(view.get("bites"))) {
      if (!isThere(rows, bite)) break;
      bites.push(bite);
      rows = after(rows, bite);
    }
    const isOver = rows.length === 0;
    const winning = isOver ? [] : solver.winningMoves(rows);
    drawBar(start, rows, winning, bites.at(-1));
    byId("outcome").textContent = outcome(winning);
    byId("rows").value = isOver ? "" : positionText(rows);
    byId("link").href = view.link("#position", { position: positionText(isOver ? start : rows) });
    byId("unbite").disabled = bites.length === 0;
    byId("play-on").disabled = isOver;
  }

  // It throws the mistake, if the text has one.
  function show(text) {
    change(solver.read(text), []);
    reveal(byId("explored").parentElement);
  }

  byId("limit").textContent = solver.LIMIT;
  byId("set-up").onsubmit = (event) => {
    event.preventDefault();
    unlessMistaken(() => show(byId("rows").value), complain);
  };
  byId("unbite").onclick = () => change(start, bites.slice(0, -1));
  byId("play-on").onclick = () => game.begin(rows);
  view.watch(["position"], draw);

  return { show, name: () => positionName(rows.length > 0 ? rows : start), isMistaken: () => complaint.textContent !== "" };
})();
