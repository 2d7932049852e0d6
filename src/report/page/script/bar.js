// A bar of chocolate whose squares are bitten by pointer or by key. The id of a square starts with `prefix`.
function chocolateBar(element, prefix, onBite) {
  let [start, rows, cursor] = [[], [], [1, 1]];
  const square = (bite) => byId(`${prefix}-${bite.join("-")}`);

  function preview(from) {
    for (const bite of bitesOf(start)) {
      const goes = from && isThere(rows, bite) && bite[0] >= from[0] && bite[1] >= from[1];
      square(bite).classList.toggle("doomed", Boolean(goes));
    }
  }

  function build() {
    element.replaceChildren();
    element.style.setProperty("--rows", start.length);
    element.style.setProperty("--columns", start[0]);
    function place(tag, [row, col], attributes, text) {
      const child = add(element, tag, attributes, text);
      child.style.gridArea = `${DATA.poisonAtTop ? row + 1 : start.length + 1 - row} / ${col + 1}`;
      return child;
    }
    for (const col of range(1, start[0])) place("span", [0, col], {}, label(col));
    for (const row of range(1, start.length)) place("span", [row, 0], {}, label(row));
    for (const bite of bitesOf(start)) {
      const button = place("button", bite, { id: `${prefix}-${bite.join("-")}` });
      button.onclick = () => {
        if (!isThere(rows, bite)) return;
        cursor = [...bite];
        onBite(bite);
      };
      button.onpointerenter = (event) => event.pointerType === "mouse" && preview(bite);
      button.onpointerleave = () => preview(null);
    }
    cursor = [start.length, start.at(-1)];
  }

  // Only the cursor's square is a stop for the Tab key.
  function placeCursor() {
    while (!isThere(rows, cursor) && cursor[0] + cursor[1] > 2) cursor[cursor[1] > 1 ? 1 : 0] -= 1;
    for (const bite of bitesOf(start)) square(bite).tabIndex = same(bite, cursor) ? 0 : -1;
    if (element.contains(document.activeElement)) square(cursor).focus({ preventScroll: true });
  }

  element.onkeydown = (event) => {
    if (!(event.key in ARROWS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [down, across] = ARROWS[event.key];
    const next = [cursor[0] + (DATA.poisonAtTop ? down : -down), cursor[1] + across];
    if (isThere(rows, next)) cursor = next;
    placeCursor();
    reveal(square(cursor));
    preview(cursor);
  };

  // Shows what is left of `whole`, with stars on some bites and a dot on one that has been taken.
  return (whole, left, stars, dotted) => {
    const isNew = !same(whole, start);
    [start, rows] = [whole, left];
    if (isNew) build();
    for (const bite of bitesOf(start)) {
      const is = (other) => same(other, bite);
      const look = !isThere(rows, bite) ? "gone" : is([1, 1]) ? "poison" : stars.some(is) ? "hinted" : "";
      const button = square(bite);
      button.className = look;
      button.textContent = { poison: "✕", hinted: "★", gone: is(dotted) ? "●" : "" }[look] ?? "";
      button.setAttribute("aria-disabled", look === "gone");
      button.setAttribute("aria-label", `${squareName(bite)} ${look === "hinted" ? "wins" : look}`.trim());
    }
    placeCursor();
  };
}

// Only a first move on a full board may be named by its size.
const moveName = (bite, start, index) =>
  index === 0 && isBoard(start) ? firstMoveName(bite, start.length, start[0]) : squareName(bite);
