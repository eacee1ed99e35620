// Starts the figures, and gives the keys to the one that is being read.

import { Execution } from "./execution.js";
import { Figure } from "./figure.js";

const execution = new Execution(JSON.parse(document.getElementById("execution")?.textContent ?? ""));
const figures = [...document.querySelectorAll(".figure")].map((root) => new Figure(root, execution));
/** The figure that was last clicked, opened or stepped in. */
let latest = figures[0];

for (const figure of figures) {
  const attend = () => (latest = figure);
  figure.root.addEventListener("click", attend);
  figure.root.closest("details")?.addEventListener("toggle", attend);
}

// After Back, a browser fills the controls as they were, without an event, and some only after this one.
addEventListener("pageshow", () => setTimeout(() => figures.forEach((figure) => figure.followControls())));

/** The latest figure if it is open and in view, or else another that is. */
function currentFigure() {
  const open = [...(latest ? [latest] : []), ...figures].filter(({ root }) => !root.closest("details:not([open])"));
  const inView = open.find(({ root }) => {
    const { top, bottom } = (root.closest("details") ?? root).getBoundingClientRect();
    return top < innerHeight && bottom > 0;
  });
  return inView ?? open[0];
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const searching = figures.find(({ search }) => search === target);
  if (searching && ["Enter", "ArrowDown", "ArrowUp"].includes(key)) {
    searching.step(event.shiftKey || key === "ArrowUp" ? -1 : 1);
    event.preventDefault();
  }
  const figure = currentFigure();
  // In the search box, the other keys write and move the caret, if there is any text to move it in.
  const typing = searching && (searching.search.value || !["ArrowLeft", "ArrowRight"].includes(key));
  if (!figure || typing || event.altKey || event.ctrlKey || event.metaKey) {
    return;
  }
  // Until a step is selected, the keys for up and down are left to a focused control and to scrolling.
  const stepping = figure.isStepping;
  if (key === "Escape") {
    figure.clear();
  } else if (key === "j" || key === "ArrowRight" || (stepping && key === "ArrowDown")) {
    figure.step(1);
  } else if (key === "k" || key === "ArrowLeft" || (stepping && key === "ArrowUp")) {
    figure.step(-1);
  } else {
    return;
  }
  latest = figure;
  event.preventDefault();
});

/** @param {Element} root a figure, whose wide timeline is scrolled to where the violation is */
function reveal(root) {
  for (const scroller of root.querySelectorAll(".scroller:not(:has(.names))")) {
    // A long bar's label is at its start, and following it to its end would hide the others.
    const rights = [...scroller.querySelectorAll(".culprit")]
      .map((mark) => mark.getBoundingClientRect())
      .map(({ left, right }) => Math.min(right, left + Math.min(280, scroller.clientWidth / 3)));
    scroller.scrollLeft += Math.max(0, ...rights) + 30 - scroller.getBoundingClientRect().right;
  }
}

for (const { root } of figures) {
  reveal(root);
  root.addEventListener("change", () => reveal(root));
  root.closest("details")?.addEventListener("toggle", () => reveal(root));
}
for (const scroller of document.querySelectorAll(".scroller")) {
  // The names of the lanes stay in view. They move in the drawing's units, which may be scaled.
  scroller.addEventListener("scroll", () => {
    const units = Number(scroller.querySelector("svg")?.getAttribute("width")) / scroller.scrollWidth;
    scroller.setAttribute("style", `--scrolled: ${scroller.scrollLeft * units}px`);
    slideLabels(scroller, scroller.scrollLeft * units);
  });
}

/**
 * Moves the label in each bar of a timeline along it, so that a bar that is in view has its label there too.
 * @param {Element} scroller
 * @param {number} scrolled in the drawing's units
 */
function slideLabels(scroller, scrolled) {
  const shapes = (/** @type {string} */ selector) =>
    [...scroller.querySelectorAll(selector)]
      .filter((shape) => shape instanceof SVGGraphicsElement)
      .map((shape) => ({ shape, box: shape.getBBox() }));
  const names = shapes("path.pinned")[0]?.box.width;
  if (names === undefined) {
    return;
  }
  const bars = shapes("path:is(.operation, .stuck, .failed, .unsure, .refused, .hold, .fault):not(.shadow)");
  for (const { shape, box } of shapes("text[data-step]:not(.middle)")) {
    const middle = box.y + box.height / 2;
    const bar = bars.find(
      ({ box: { x, y, width, height } }) => x < box.x && box.x < x + width && y < middle && middle < y + height,
    );
    const room = bar ? bar.box.x + bar.box.width - box.x - box.width - 6 : 0;
    shape.style.translate = `${Math.max(0, Math.min(room, scrolled + names + 6 - box.x))}px`;
  }
}
