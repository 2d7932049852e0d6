// A game against the computer. The address holds its start and the reader's bites, from which the computer's follow.
const game = (() => {
  const USUAL = [4, 7];
  const LARGEST_OFFERED = [10, 12];
  const selectors = [byId("height"), byId("width")];
  const start = () => unlessMistaken(() => solver.read(view.get("game") ?? "")) ?? Array(USUAL[0]).fill(USUAL[1]);
  const computerStarts = () => view.get("first") === "computer";
  const isComputers = (index) => (index % 2 === 0) === computerStarts();
  const change = (values) => view.change("#play", { game: positionText(start()), hint: "", ...values }, "game");
  // The reader's bites so far.
  let own = [];
  const drawBar = chocolateBar(byId("bar"), "square", (bite) => change({ moves: bitesText([...own, bite]) }));

  function replay() {
    const [moves, given] = [[], parseBites(view.get("moves"))];
    let rows = start();
    while (rows.length > 0) {
      const bite = isComputers(moves.length) ? solver.bestMove(rows) : given.shift();
      if (!bite || !isThere(rows, bite)) break;
      moves.push(bite);
      rows = after(rows, bite);
    }
    return { moves, rows };
  }

  function status(moves, rows, hints) {
    if (rows.length === 0) {
      const computerLost = isComputers(moves.length - 1);
      return computerLost ? "The computer eats the poison. You win!" : "You ate the poison. The computer wins.";
    }
    if (hints) {
      const names = listed(hints.map((bite) => moveName(bite, start(), moves.length)), "or");
      return names ? `You can win with ${names}.` : "No move wins against best play.";
    }
    const player = (index) => (isComputers(index) ? "The computer" : "You");
    const played = moves.map((bite, index) => `${player(index)} played ${moveName(bite, start(), index)}.`);
    return [...played.slice(-2), "Your move."].join(" ");
  }

  function draw() {
    const [whole, { moves, rows }] = [start(), replay()];
    own = moves.filter((_, index) => !isComputers(index));
    const hints = view.get("hint") === "1" && rows.length > 0 ? solver.winningMoves(rows) : undefined;
    drawBar(whole, rows, hints ?? [], isComputers(moves.length - 1) ? moves.at(-1) : undefined);
    byId("status").textContent = status(moves, rows, hints);
    byId("hint").disabled = rows.length === 0;
    byId("undo").disabled = own.length === 0;
    byId("starter").value = computerStarts() ? "computer" : "you";
    // They are blank for a start that they do not offer.
    [whole.length, whole[0]].forEach((side, axis) => (selectors[axis].value = isBoard(whole) ? side : ""));
  }

  selectors.forEach((selector, axis) => {
    for (const count of range(1, LARGEST_OFFERED[axis])) add(selector, "option", {}, count);
    selector.onchange = () => change({ game: selectors.map((it, axis) => it.value || USUAL[axis]).join("x"), moves: "" });
  });
  byId("starter").onchange = () => change({ first: byId("starter").value === "you" ? "" : "computer", moves: "" });
  byId("hint").onclick = () => change({ hint: 1 });
  byId("undo").onclick = () => change({ moves: bitesText(own.slice(0, -1)) });
  byId("restart").onclick = () => change({ moves: "" });
  view.watch(["game"], draw);

  return {
    name: () => `A game on ${positionName(start())}`,
    begin(rows) {
      view.change("#play", { game: positionText(rows), first: "", moves: "", hint: "" });
      byId("play").scrollIntoView();
      byId("bar").querySelector('[tabindex="0"]').focus({ preventScroll: true });
    },
  };
})();
