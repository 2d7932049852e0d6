"use strict";
// Bites are [row, column], counted from the poison at [1, 1]. Positions are row lengths.

const DATA = JSON.parse(document.getElementById("data").textContent);
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const byId = (id) => document.getElementById(id);
const range = (from, to) => Array.from({ length: Math.max(to - from + 1, 0) }, (_, index) => from + index);
const label = (index) => index - 1 + DATA.firstIndex;
const squareName = ([row, col]) => `(${label(row)},${label(col)})`;
const firstMoveName = ([row, col], height, width) =>
  DATA.bySize ? `${height + 1 - row}×${width + 1 - col}` : squareName([row, col]);

function add(parent, tag, attributes = {}, text = "") {
  const space = tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI;
  const element = parent.appendChild(document.createElementNS(space, tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

function listed(items, conjunction) {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}`;
}

function after(rows, [row, col]) {
  const cut = rows.map((length, index) => (index + 1 < row ? length : Math.min(length, col - 1)));
  return cut.filter((length) => length > 0);
}

const boardName = ([height, width]) => `${height}×${width}`;
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const landscape = (sides) => [Math.min(...sides), Math.max(...sides)];
const same = (one, other) => String(one) === String(other);
const grouped = (number) => number.toLocaleString("en-US");
const isBoard = (rows) => rows[0] === rows.at(-1);
const isThere = (rows, [row, col]) => col >= 1 && col <= (rows[row - 1] ?? 0);
const bitesOf = (rows) => rows.flatMap((length, index) => range(1, length).map((col) => [index + 1, col]));
