// One story: selecting and stepping, the state bar, and the way from its gaps into all events.

import { EventBrowser } from "./browser.js";
import { button, element } from "./elements.js";
import { particulars } from "./execution.js";

const RELATIONS = ["selected", "past", "future", "concurrent"];

/**
 * @typedef {import("./execution.js").Item} Item
 * @typedef {import("./execution.js").Execution} Execution
 *
 * @typedef {object} Step
 * @property {number} number
 * @property {HTMLElement} item its line of the narrative
 * @property {Set<number> | null} past none for a step that is no event, such as a fault
 */

/** One diagram with its narrative. */
export class Figure {
  /**
   * @param {Element} root
   * @param {Execution} execution
   */
  constructor(root, execution) {
    this.root = root;
    this.execution = execution;
    this.selected = 0;
    const lines = [...root.querySelectorAll("li")].filter((item) => item.dataset.place);
    /** @type {Step[]} */
    this.steps = lines
      .filter((item) => item.dataset.step)
      .map((item) => ({
        number: Number(item.dataset.step),
        item,
        past: item.dataset.past ? new Set(JSON.parse(item.dataset.past)) : null,
      }));
    /** For each gap, what expands it. */
    this.gaps = lines.flatMap((line, index) =>
      line.dataset.step ? [] : [this.offerGap(line, Number(lines[index + 1]?.dataset.place ?? Infinity))],
    );
    this.status = /** @type {HTMLElement} */ (root.querySelector(".status"));
    this.browsing = /** @type {HTMLInputElement} */ (root.querySelector(".show-browser"));
    this.search = /** @type {HTMLInputElement} */ (root.querySelector(".search"));
    /** @type {EventBrowser | undefined} */
    this.browser = undefined;

    root.classList.add("live");
    root.addEventListener("click", (event) => this.click(event));
    for (const view of root.querySelectorAll("[type=radio]")) {
      view.addEventListener("change", () => (view === this.browsing ? this.list(true) : this.leaveBrowser()));
    }
    this.search.addEventListener("input", () => this.browse().search(this.search.value));
    if (this.browsing.dataset.start) {
      this.browse();
    }
  }

  /** Shows what the controls say, where something other than the reader has set them. */
  followControls() {
    const query = this.search.value.trim().toLowerCase();
    if ((query || this.browsing.checked) && query !== this.browser?.query) {
      this.browse().search(query);
    }
  }

  /**
   * Gives a gap a button, if the page has any of its events.
   * @param {HTMLElement} line
   * @param {number} until the place of the next step
   */
  offerGap(line, until) {
    const from = Number(line.dataset.place);
    const inside = this.execution.items.filter(({ place }) => from - 1 < place && place < until);
    if (!inside.some(({ place, lane }) => lane >= 0 && place >= from)) {
      return undefined;
    }
    const expand = () => {
      const browser = this.list(false);
      browser.expand(inside);
      browser.root.scrollIntoView({ block: "nearest" });
      // The first gap is read from its end, where the story begins.
      browser.scrollTo(from === 0 ? until : from, from === 0 ? 0.7 : 0.25);
      browser.pane.focus({ preventScroll: true });
    };
    line.lastElementChild?.replaceChildren(button(`${line.textContent} Show`, expand));
    return expand;
  }

  /** Turns to the browser of all events, which is made when it is first needed. */
  browse() {
    this.browsing.checked = true;
    if (this.selected) {
      this.select(0);
    }
    if (!this.browser) {
      const story = this.steps.flatMap(({ number, item }) =>
        /** @type {number[]} */ (JSON.parse(item.dataset.tells ?? "[]")).map(
          (place) => /** @type {const} */ ([place, { number, marked: item.matches(".marked") }]),
        ),
      );
      this.browser = new EventBrowser(this.execution, new Map(story), (item) => this.describeItem(item));
      this.browser.tools.append(
        button("Expand all", () => this.list(true)),
        button("Fold to the story", () => this.list(false)),
      );
      this.status.before(this.browser.root);
    }
    return this.browser;
  }

  /** @param {boolean} all browses every event, or else only the story's */
  list(all) {
    this.search.value = "";
    const browser = this.browse();
    browser.list(all);
    return browser;
  }

  leaveBrowser() {
    this.search.value = "";
    if (this.browser?.selected) {
      this.browser.select(undefined);
    }
  }

  get isStepping() {
    return this.browsing.checked ? Boolean(this.browser?.selected) : this.selected > 0;
  }

  /** @param {number} direction 1 for the next step, and -1 for the one before */
  step(direction) {
    if (this.browsing.checked) {
      this.browser?.step(direction);
    } else {
      this.goTo(this.selected || direction > 0 ? this.selected + direction : this.steps.length);
    }
  }

  clear() {
    this.browser?.select(undefined);
    this.select(0);
  }

  /** @param {Event} event */
  click(event) {
    const target = /** @type {Element} */ (event.target);
    const cited = target.closest("[data-cites]")?.getAttribute("data-cites");
    const number = Number(target.closest("[data-step]")?.getAttribute("data-step"));
    if (cited) {
      event.preventDefault();
      if (this.browsing.checked) {
        /** @type {HTMLElement} */ (this.root.querySelector("[type=radio]")).click();
      }
      this.goTo(Number(cited));
    } else if (number && number === this.selected) {
      this.select(0);
    } else if (number) {
      this.goTo(number);
    } else if (target.matches(".stage .gap")) {
      this.gaps[[...(target.closest("svg")?.querySelectorAll(".gap") ?? [])].indexOf(target)]?.();
    }
  }

  /** @param {number} number a step, whose mark and text are both brought into view */
  goTo(number) {
    this.select(Math.max(1, Math.min(this.steps.length, number)));
    const line = this.steps[this.selected - 1]?.item.getBoundingClientRect();
    const pane = [...this.root.querySelectorAll(".stage .scroller")].find((one) => one.clientHeight > 0);
    if (!line || !pane) {
      return;
    }
    const marks = [...pane.querySelectorAll(`[data-step="${this.selected}"]:not([data-origin], .row, [class^=cone])`)];
    const mark = (marks.find((one) => one.matches(".stamp, .dot, .crash")) ?? marks[0])?.getBoundingClientRect();
    const frame = pane.getBoundingClientRect();
    if (mark && (mark.left < frame.left + frame.width * 0.3 || mark.left > frame.right - 120)) {
      pane.scrollLeft += mark.left - frame.left - frame.width * 0.45;
    }
    if (mark) {
      pane.scrollTop += mark.top - frame.top - frame.height / 2;
    }
    // A diagram that stands above the steps stays at the top of the window, and covers them there.
    const ceiling = getComputedStyle(pane).position === "sticky" ? frame.height : 60;
    const floor = innerHeight - this.status.offsetHeight - 8;
    scrollBy(0, Math.min(line.top - ceiling, Math.max(0, line.bottom - floor)));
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
    this.root.classList.toggle("stepping", number > 0);
    const line = this.steps[number - 1]?.item;
    this.status.hidden = !line;
    if (line) {
      const deed = line.querySelector(".deed")?.textContent ?? "";
      this.describe(`Step ${number} of ${this.steps.length}: `, deed, Number(line.dataset.place));
    }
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

  /** @param {Item | undefined} item what is selected in the browser */
  describeItem(item) {
    this.status.hidden = !item;
    if (item) {
      const heading = item.lane < 0 ? "" : `Event ${(item.place + 1).toLocaleString("en")}: `;
      const vector = [...this.execution.vector(item)].map(([name, entry]) => `${name} ${entry}`).join(", ");
      const notes = [item.whole, particulars(item), vector && `whole clock: ${vector}`];
      this.describe(heading, item.text, item.place, ...notes);
    }
  }

  /**
   * Fills the state bar: what is selected, and who holds, waits or is down by then.
   * @param {string} heading
   * @param {string} text
   * @param {number} place
   * @param {(string | undefined)[]} notes
   */
  describe(heading, text, place, ...notes) {
    this.status.replaceChildren(
      element("p", "", element("b", "", heading), text),
      ...notes.flatMap((note) => (note ? [element("p", "details", note)] : [])),
      ...this.execution
        .standing(place)
        .map(({ name, words, state }) =>
          element("span", "", element("b", "", name), " ", element("em", "", words), words && state && "; ", state),
        ),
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
