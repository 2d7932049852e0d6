// A game against the computer.
(() => {
  let height, width, computerStarts;
  let moves = [];
  let cursor = [1, 1];

  const position = () => moves.reduce(after, Array(height).fill(width));
  const isThere = (rows, [row, col]) => col >= 1 && col <= (rows[row - 1] ?? 0);
  const isComputers = (index) => (index % 2 === 0) === computerStarts;
  const name = (bite, index) => (index === 0 ? firstMoveName(bite, height, width) : squareName(bite));
  const square = (bite) => byId(`square-${bite.join("-")}`);
  const allSquares = () => range(1, height).flatMap((row) => range(1, width).map((col) => [row, col]));

  function letComputerMove() {
    const rows = position();
    if (rows.length > 0) moves.push(strategy.bestMove(rows));
  }

  function status(rows) {
    const last = moves.length - 1;
    if (rows.length === 0) {
      return isComputers(last) ? "The computer eats the poison. You win!" : "You ate the poison. The computer wins.";
    }
    const player = (index) => (isComputers(index) ? "The computer" : "You");
    const played = moves.map((bite, index) => `${player(index)} played ${name(bite, index)}.`);
    return [...played.slice(-2), "Your move."].join(" ");
  }

  function draw(hints = []) {
    const rows = position();
    const reply = isComputers(moves.length - 1) ? moves.at(-1) : undefined;
    const hadFocus = byId("bar").contains(document.activeElement);
    while (!isThere(rows, cursor) && cursor[0] + cursor[1] > 2) cursor[cursor[1] > 1 ? 1 : 0] -= 1;
    for (const bite of allSquares()) {
      const is = (other) => same(other, bite);
      const look = !isThere(rows, bite) ? "gone" : is([1, 1]) ? "poison" : hints.some(is) ? "hinted" : "";
      const button = square(bite);
      button.className = look;
      button.textContent = { poison: "✕", hinted: "★", gone: is(reply) ? "●" : "" }[look] ?? "";
      button.tabIndex = is(cursor) ? 0 : -1;
      button.setAttribute("aria-disabled", look === "gone");
      button.setAttribute("aria-label", `${squareName(bite)} ${look}`.trim());
    }
    if (hadFocus) square(cursor).focus();
    byId("status").textContent = status(rows);
    byId("hint").disabled = rows.length === 0;
    byId("undo").disabled = moves.length <= Number(computerStarts);
  }

  function preview(from) {
    const rows = position();
    for (const bite of allSquares()) {
      const goes = from && isThere(rows, bite) && bite[0] >= from[0] && bite[1] >= from[1];
      square(bite).classList.toggle("doomed", Boolean(goes));
    }
  }

  function play(bite) {
    if (!isThere(position(), bite)) return;
    moves.push(bite);
    cursor = [...bite];
    letComputerMove();
    draw();
  }

  function restart() {
    [height, width] = ["height", "width"].map((id) => Number(byId(id).value));
    computerStarts = byId("starter").value === "computer";
    const bar = byId("bar");
    bar.replaceChildren();
    bar.style.setProperty("--columns", width);
    const lines = range(0, height);
    for (const row of DATA.poisonAtTop ? lines : lines.reverse()) {
      add(bar, "span", {}, row > 0 ? label(row) : "");
      for (const col of range(1, width)) {
        if (row === 0) {
          add(bar, "span", {}, label(col));
          continue;
        }
        const button = add(bar, "button", { id: `square-${row}-${col}` });
        button.onclick = () => play([row, col]);
        button.onpointerenter = (event) => event.pointerType === "mouse" && preview([row, col]);
        button.onpointerleave = () => preview(null);
      }
    }
    moves = [];
    cursor = [height, width];
    if (computerStarts) letComputerMove();
    draw();
  }

  byId("bar").onkeydown = (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const [down, across] = ARROWS[event.key];
    const next = [cursor[0] + (DATA.poisonAtTop ? down : -down), cursor[1] + across];
    if (isThere(position(), next)) cursor = next;
    draw();
    preview(cursor);
  };
  byId("hint").onclick = () => {
    const winning = strategy.winningMoves(position());
    draw(winning);
    const names = listed(winning.map((bite) => name(bite, moves.length)), "or");
    byId("status").textContent = names ? `You can win with ${names}.` : "No move wins against best play.";
  };
  byId("undo").onclick = () => {
    moves.length -= isComputers(moves.length - 1) ? 2 : 1;
    draw();
  };
  byId("restart").onclick = restart;
  for (const [id, most, usual] of [["height", DATA.playable[0], 4], ["width", DATA.playable[1], 7]]) {
    for (const count of range(1, most)) add(byId(id), "option", count === usual ? { selected: "" } : {}, count);
  }
  for (const id of ["height", "width", "starter"]) byId(id).onchange = restart;
  restart();
})();
