// Scrolls no more than it must. A click on a board or a mark never scrolls, since a second one may follow.

// Keeps an element where it is on the screen, whatever grows or shrinks above it.
function holdStill(element, change) {
  const before = element.getBoundingClientRect().top;
  change();
  window.scrollBy(0, element.getBoundingClientRect().top - before);
}

const reveal = (element) => element.scrollIntoView({ block: "nearest" });

// Scrolls a box, and not the page, to an element in it. The margin clears the box's own headings.
function revealWithin(box, element, margin = 36) {
  const [outer, inner] = [box, element].map((it) => it.getBoundingClientRect());
  const distance = (start, end, from, to) =>
    from < start + margin ? from - start - margin : Math.max(to - end + 4, 0);
  box.scrollLeft += distance(outer.left, outer.left + box.clientWidth, inner.left, inner.right);
  box.scrollTop += distance(outer.top, outer.top + box.clientHeight, inner.top, inner.bottom);
}
