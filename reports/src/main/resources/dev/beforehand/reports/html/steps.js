// Selecting and stepping. The page holds every fact; this only marks what is already there.

const RELATIONS = ["selected", "past", "future", "concurrent"];

/**
 * @typedef {object} Step
 * @property {number} number
 * @property {HTMLElement} item its line of the narrative
 * @property {Set<number> | null} past none for a step that is no event, such as a fault
 */

/**
 * @param {string} tag
 * @param {(Node | string)[]} children
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** One diagram with its narrative. */
class Figure {
  /** @param {Element} root */
  constructor(root) {
    this.root = root;
    this.selected = 0;
    /** @type {Step[]} */
    this.steps = [...root.querySelectorAll("li")]
      .filter((item) => item.dataset.step)
      .map((item) => ({
        number: Number(item.dataset.step),
        item,
        past: item.dataset.past ? new Set(JSON.parse(item.dataset.past)) : null,
      }));
    root.classList.add("live");
    root.querySelector(".hint")?.removeAttribute("hidden");
    root.addEventListener("click", (event) => this.click(event));
  }

  /** @param {Event} event */
  click(event) {
    const target = /** @type {Element} */ (event.target);
    const cited = target.closest("[data-cites]")?.getAttribute("data-cites");
    const number = Number(target.closest("[data-step]")?.getAttribute("data-step"));
    current = this;
    if (cited) {
      event.preventDefault();
      this.goTo(Number(cited));
    } else if (number) {
      this.select(number === this.selected ? 0 : number);
    }
  }

  /** @param {number} number a step, which is brought into view */
  goTo(number) {
    this.select(Math.max(1, Math.min(this.steps.length, number)));
    const shown = [...this.root.querySelectorAll(`[data-step="${this.selected}"]`)].filter(
      (mark) => mark.matches("text, li") && mark.getClientRects().length > 0,
    );
    shown[0]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** @param {number} number a step, or 0 for none */
  select(number) {
    this.selected = number;
    for (const mark of this.root.querySelectorAll("[data-step]")) {
      const to = this.relation(Number(mark.getAttribute("data-step")));
      const origin = mark.getAttribute("data-origin");
      const relation = origin ? ofMessage(this.relation(Number(origin)), to) : to;
      for (const name of RELATIONS) {
        mark.classList.toggle(name, name === relation);
      }
    }
    this.describe();
  }

  /** @param {number} number how this step stands to the selected one, if it does */
  relation(number) {
    const chosen = this.steps[this.selected - 1];
    const other = this.steps[number - 1];
    if (chosen && chosen === other) {
      return "selected";
    }
    if (!chosen?.past || !other?.past) {
      return "";
    }
    if (chosen.past.has(number)) {
      return "past";
    }
    return other.past.has(chosen.number) ? "future" : "concurrent";
  }

  /** Shows the selected step, and the state that each process is in by then. */
  describe() {
    const status = this.root.querySelector(".status");
    const chosen = this.steps[this.selected - 1];
    status?.toggleAttribute("hidden", !chosen);
    if (!chosen) {
      return;
    }
    /** @type {Map<string, string>} */
    const states = new Map();
    for (const { item } of this.steps.slice(0, chosen.number)) {
      const state = item.querySelector(".after")?.textContent;
      if (state) {
        states.set(item.dataset.process ?? "", state);
      }
    }
    status?.replaceChildren(
      element(
        "p",
        element("b", `Step ${chosen.number} of ${this.steps.length}: `),
        chosen.item.querySelector(".deed")?.textContent ?? "",
      ),
      ...[...states].sort().map(([name, state]) => element("span", element("b", name), " ", state)),
    );
  }
}

/**
 * A message is in the past once it has arrived, and in the future if it is yet to be sent.
 * @param {string} send
 * @param {string} receipt
 */
function ofMessage(send, receipt) {
  if (receipt === "past" || receipt === "selected") {
    return "past";
  }
  if (send === "future" || send === "selected") {
    return "future";
  }
  return receipt ? "concurrent" : "";
}

const figures = [...document.querySelectorAll(".figure")].map((root) => new Figure(root));
/** The figure that the keys move in. */
let current = figures[0];

document.addEventListener("keydown", (event) => {
  if (!current || event.altKey || event.ctrlKey || event.metaKey) {
    return;
  }
  // Until a step is selected, the arrow keys are left to a focused control and to scrolling.
  const stepping = current.selected > 0;
  const free = stepping || !(event.target instanceof HTMLInputElement);
  const { key } = event;
  if (key === "Escape") {
    current.select(0);
  } else if (key === "j" || (free && key === "ArrowRight") || (stepping && key === "ArrowDown")) {
    current.goTo(current.selected + 1);
  } else if (key === "k" || (free && key === "ArrowLeft") || (stepping && key === "ArrowUp")) {
    current.goTo(stepping ? current.selected - 1 : current.steps.length);
  } else {
    return;
  }
  event.preventDefault();
});

/** Scrolls each wide timeline to where the violation is. */
function reveal() {
  for (const scroller of document.querySelectorAll(".figure .scroller")) {
    // A long bar's label is at its start, and following it to its end would hide the others.
    const rights = [...scroller.querySelectorAll(".culprit")]
      .map((mark) => mark.getBoundingClientRect())
      .map(({ left, right }) => Math.min(right, left + 280));
    scroller.scrollLeft += Math.max(0, ...rights) + 60 - scroller.getBoundingClientRect().right;
  }
}

reveal();
document.addEventListener("change", reveal);
document.addEventListener("toggle", reveal, true);
for (const scroller of document.querySelectorAll(".scroller")) {
  // The names of the lanes stay in view. They move in the drawing's units, which may be scaled.
  scroller.addEventListener("scroll", () => {
    const units = Number(scroller.querySelector("svg")?.getAttribute("width")) / scroller.scrollWidth;
    scroller.setAttribute("style", `--scrolled: ${scroller.scrollLeft * units}px`);
  });
}
