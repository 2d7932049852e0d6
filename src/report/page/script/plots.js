// Reading a plot by pointer or by key, and showing the board of a mark under it.
(() => {
  const MOST_READ = 3;
  const MOST_OFFERED = 12;
  // In pixels.
  const REACH = { mouse: 8, touch: 18, pen: 12 };

  function reading({ sides, bite }, crowd) {
    const lines = [census.describe(sides)];
    if (bite) lines.push(`This mark is ${firstMoveName(bite, ...sides)}, which leaves ${rowsLeft(sides, bite)}.`);
    lines.push(...crowd.slice(0, MOST_READ).map((other) => `Also here: ${census.describe(other.sides)}`));
    if (crowd.length > MOST_READ) lines.push(`And ${counted(crowd.length - MOST_READ, "more board")}.`);
    return lines;
  }

  function attach(plot) {
    const [picture, tip] = [".picture", ".tip"].map((part) => plot.querySelector(part));
    const answer = passingAnswer(plot.querySelector(".answer"));
    const svg = picture.querySelector("svg");
    const ring = add(svg, "circle", { class: "ring", r: 4, visibility: "hidden" });
    // The caption says the same, and the browser would show the title over the tip.
    svg.setAttribute("aria-label", svg.querySelector("title").textContent);
    svg.querySelector("title").remove();
    let found, walked, current;
    const all = () => (found ??= marks.of(plot.dataset));
    const keyed = () => (walked ??= all().every((mark) => mark.isFaint) ? all() : all().filter((mark) => !mark.isFaint));

    function read(mark) {
      current = mark ?? current;
      ring.setAttribute("visibility", mark ? "visible" : "hidden");
      tip.replaceChildren();
      if (!mark) return;
      ring.setAttribute("cx", mark.x);
      ring.setAttribute("cy", mark.y);
      for (const line of reading(mark, marks.crowd(all(), mark))) add(tip, "p", {}, line);
      const [frame, spot] = [picture, ring].map((it) => it.getBoundingClientRect());
      const left = spot.left - frame.left - tip.offsetWidth / 2;
      const above = spot.top - frame.top - tip.offsetHeight - 6;
      tip.style.left = `${Math.max(Math.min(left, frame.width - tip.offsetWidth), 0)}px`;
      // It must not hang over the answer under the plot.
      const fitsBelow = spot.bottom + tip.offsetHeight + 6 <= frame.bottom;
      tip.style.top = `${above < 0 && fitsBelow ? spot.bottom - frame.top + 6 : above}px`;
    }

    function markAt(event) {
      const toPicture = svg.getScreenCTM().inverse();
      const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPicture);
      return marks.nearest(all(), point, (REACH[event.pointerType] ?? REACH.mouse) * toPicture.a);
    }

    function show(mark) {
      holdStill(picture, () => {
        const details = answer.show(mark.sides);
        const crowd = marks.crowd(all(), mark).slice(0, MOST_OFFERED);
        if (crowd.length === 0) return;
        const offers = add(details, "p", { class: "controls" }, "At the same spot:");
        details.prepend(offers);
        for (const other of crowd) {
          add(offers, "button", {}, boardName(other.sides)).onclick = () => {
            picture.focus({ preventScroll: true });
            read(other);
            show(other);
          };
        }
      });
    }

    function markFor({ key, shiftKey }) {
      const order = keyed();
      if (key in ARROWS && !shiftKey) return current ? marks.toward(order, current, ARROWS[key]) : order[0];
      const leap = Math.ceil(order.length / 20);
      const steps = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, PageUp: -leap, PageDown: leap };
      const step = { ...steps, Home: -Infinity, End: Infinity }[key];
      return step && order[Math.max(Math.min(order.indexOf(current) + step, order.length - 1), 0)];
    }

    picture.onpointermove = (event) => event.pointerType !== "touch" && read(markAt(event));
    picture.onpointerleave = (event) => event.pointerType !== "touch" && read(undefined);
    picture.onclick = (event) => {
      const mark = markAt(event);
      read(mark);
      if (mark) show(mark);
    };
    picture.onfocus = () => picture.matches(":focus-visible") && read(current ?? keyed()[0]);
    picture.onblur = () => read(undefined);
    picture.onkeydown = (event) => {
      if (event.altKey || event.metaKey) return;
      const next = markFor(event);
      if (next) {
        read(next);
        reveal(tip);
      } else if (event.key === "Escape") {
        read(undefined);
      } else if (["Enter", " "].includes(event.key) && current) {
        show(current);
        answer.reveal();
      } else {
        return;
      }
      event.preventDefault();
    };
  }

  document.querySelectorAll(".plot").forEach(attach);
})();
