// Making elements. Nothing here parses markup, so a name from a trace is always text.

const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS(byId("map").namespaceURI, tag), attributes, children);
}

const path = (classes, d) => svg("path", { class: classes, d });
const text = (classes, [x, y], words) => svg("text", { class: classes, x, y }, words);
const through = (points) => points.map(([x, y], i) => `${i ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");
const swatch = (track) => svg("svg", { class: "drawing swatch" }, path(`route ${track.style}`, "M3 5H25"));

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const span = (start, end) => Array.from({ length: Math.max(0, end - start + 1) }, (_, i) => start + i);
const extent = (values) => values.reduce(([low, high], v) => [Math.min(low, v), Math.max(high, v)], [Infinity, -Infinity]);
const grouped = (number) => number.toLocaleString("en");
