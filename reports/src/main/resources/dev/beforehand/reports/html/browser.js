// Lists all events, or some of them with gaps between. Rows exist only while they are in view.

import { BrowserDiagram } from "./browser-diagram.js";
import { button, count, element } from "./elements.js";
import { particulars } from "./execution.js";

/**
 * @typedef {import("./execution.js").Item} Item
 * @typedef {import("./execution.js").Execution} Execution
 * @typedef {import("./browser-diagram.js").Row} Row
 * @typedef {{number: number, marked: boolean}} StoryStep
 */

const NARROW = 700;
const SPARE_ROWS = 8;
const ORDINAL_WIDTH = 40;
const CHARACTER_WIDTH = 7;

export class EventBrowser {
  /**
   * @param {Execution} execution
   * @param {Map<number, StoryStep>} story the step that tells each place
   * @param {(item: Item | undefined) => void} onSelect
   */
  constructor(execution, story, onSelect) {
    this.execution = execution;
    this.story = story;
    this.onSelect = onSelect;
    /** What is listed when there is no search. */
    this.listed = new Set(execution.items);
    /** What a search has found. @type {Set<Item>} */
    this.found = new Set();
    /** What gaps have given up since the list was last chosen. @type {Set<Item>} */
    this.expanded = new Set();
    /** @type {Set<number>} */
    this.hiddenLanes = new Set();
    this.query = "";
    /** @type {Item | undefined} */
    this.selected = undefined;
    /** @type {Map<number, string> | undefined} */
    this.relations = undefined;
    this.diagram = new BrowserDiagram(execution, [], [], 0, 1);
    this.drawn = "";
    this.charactersInRow = 0;

    this.summary = element("span", "summary");
    this.summary.setAttribute("role", "status");
    this.names = element("div", "names");
    this.sheet = element("div", "sheet");
    this.pane = element("div", "pane", this.sheet);
    this.pane.tabIndex = 0;
    this.pane.addEventListener("scroll", () => this.draw());
    const hosts = execution.lanes.map((name, lane) => this.laneSwitch(name, lane));
    this.tools = element("p", "tools", this.summary);
    this.root = element("div", "browser", element("div", "hosts", ...hosts), this.tools, this.names, this.pane);
    new ResizeObserver(() => this.layOut()).observe(this.pane);
  }

  /**
   * @param {string} name
   * @param {number} lane
   */
  laneSwitch(name, lane) {
    const box = element("input", "");
    box.type = "checkbox";
    box.checked = true;
    box.addEventListener("change", () => {
      const top = this.diagram.rows[Math.round(this.pane.scrollTop / this.diagram.rowHeight)];
      this.hiddenLanes[box.checked ? "delete" : "add"](lane);
      this.layOut();
      this.scrollTo(top?.place ?? 0, 0);
    });
    return element("label", "", box, " ", name);
  }

  /** @param {boolean} all every event, or else only the story's */
  list(all) {
    this.listed = new Set(this.execution.items.filter((item) => all || this.story.has(item.place)));
    this.search("");
  }

  /** @param {string} text lists only the items that have it, in any letter case */
  search(text) {
    this.query = text.trim().toLowerCase();
    const has = (/** @type {Item} */ item) =>
      `${item.text}\n${item.whole ?? ""}\n${item.state ?? ""}\n${item.fields?.join("\n") ?? ""}`
        .toLowerCase()
        .includes(this.query);
    this.found = new Set(this.query ? this.execution.items.filter(has) : []);
    this.expanded.clear();
    this.layOut();
    this.scrollTo(this.query ? 0 : (this.selected?.place ?? 0), 0.3);
  }

  /** @param {Item[]} items what a gap leaves out */
  expand(items) {
    items.forEach((item) => this.expanded.add(item));
    this.layOut();
  }

  /** Works out the rows, after anything has changed that decides them. */
  layOut() {
    const { items, lanes, first, end, total } = this.execution;
    const wanted = this.query ? this.found : this.listed;
    const visible = items.filter((item) => !this.hiddenLanes.has(item.lane));
    /** @type {Row[]} */
    const rows = first > 0 ? [{ place: -1, folded: [] }] : [];
    for (const item of visible) {
      const last = rows.at(-1);
      if (wanted.has(item) || this.expanded.has(item)) {
        rows.push({ place: item.place, item, folded: [] });
      } else if (last?.folded.length) {
        last.folded.push(item);
      } else {
        rows.push({ place: item.place, folded: [item] });
      }
    }
    if (end < total) {
      rows.push({ place: end, folded: [] });
    }
    const width = this.pane.clientWidth;
    const rowHeight = width < NARROW ? 76 : 44;
    const shown = [...lanes.keys()].filter((lane) => !this.hiddenLanes.has(lane));
    const room = width * (width < NARROW ? 0.32 : 0.48);
    this.diagram = new BrowserDiagram(this.execution, rows, shown, room, rowHeight);
    this.charactersInRow = Math.floor((width - this.diagram.width - ORDINAL_WIDTH) / CHARACTER_WIDTH);
    this.names.replaceChildren(this.diagram.header());
    this.sheet.classList.toggle("narrow", width < NARROW);
    this.sheet.style.height = `${rows.length * rowHeight}px`;
    this.sheet.style.setProperty("--row", `${rowHeight}px`);
    this.sheet.style.setProperty("--lanes", `${this.diagram.width}px`);

    const matches = visible.filter((item) => this.found.has(item)).length;
    const listed = rows.filter(({ item }) => item && item.lane >= 0).length;
    const hidden = items.length - visible.length;
    this.summary.textContent =
      (this.query ? `${count(matches, "match", "matches")}. ` : "") +
      `Showing ${listed.toLocaleString("en")} of ${count(total, "event")}.` +
      (hidden ? ` Hidden with their processes: ${count(hidden, "event")}.` : "");
    this.redraw();
  }

  redraw() {
    this.drawn = "";
    this.draw();
  }

  draw() {
    const { rows, rowHeight } = this.diagram;
    const top = Math.floor(this.pane.scrollTop / rowHeight / SPARE_ROWS - 1) * SPARE_ROWS;
    const first = Math.max(0, Math.min(top, rows.length));
    const end = Math.min(rows.length, first + Math.ceil(innerHeight / rowHeight) + 3 * SPARE_ROWS);
    if (this.drawn !== `${first} ${end}`) {
      this.drawn = `${first} ${end}`;
      const part = element(
        "div",
        "part",
        ...rows.slice(first, end).map((row) => (row.item ? this.line(row.item) : this.gap(row))),
        this.diagram.draw(first, end, (item) => this.classOf(item)),
      );
      part.style.top = `${first * rowHeight}px`;
      this.sheet.replaceChildren(part);
    }
  }

  /** @param {Item} item */
  classOf(item) {
    const related = item.lane >= 0 && this.relations && (this.relations.get(item.place) ?? "concurrent");
    return [
      item === this.selected ? "selected" : related,
      item.lane < 0 && "fault-step",
      this.story.get(item.place)?.marked && "marked",
      this.expanded.has(item) && "expanded",
    ]
      .filter(Boolean)
      .join(" ");
  }

  /** @param {Item} item */
  line(item) {
    const inWhole = this.query && item.whole && !item.text.toLowerCase().includes(this.query);
    const line = element(
      "div",
      `line ${this.classOf(item)}`,
      element("span", "ordinal", String(this.story.get(item.place)?.number ?? "")),
      element(
        "div",
        "",
        element("span", "deed", ...this.highlighted((inWhole && item.whole) || item.text)),
        element("span", "details", ...this.highlighted(particulars(item))),
      ),
    );
    line.title = item.whole ?? item.text;
    line.addEventListener("click", () => this.select(item === this.selected ? undefined : item));
    return line;
  }

  /** @param {string} text */
  highlighted(text) {
    const at = this.query ? text.toLowerCase().indexOf(this.query) : -1;
    if (at < 0) {
      return [text];
    }
    const end = at + this.query.length;
    // A row is cut at its right end, so a match far into it is moved forward.
    const lead = Math.max(12, this.charactersInRow - this.query.length - 12);
    const before = at > lead ? `${text.slice(0, lead - 8)}…${text.slice(at - 7, at)}` : text.slice(0, at);
    return [before, element("mark", "", text.slice(at, end)), text.slice(end)];
  }

  /** @param {Row} row */
  gap({ place, folded }) {
    const { first, end, total } = this.execution;
    const faults = folded.filter(({ lane }) => lane < 0).length;
    const events = folded.length - faults;
    const what = [events && count(events, "event"), faults && count(faults, "fault")].filter(Boolean);
    const content = folded.length
      ? button(`${what.join(" and ")} left out. Show`, () => this.expand(folded))
      : `Not in this page: ${place < 0 ? count(first, "earlier event") : count(total - end, "later event")}.`;
    return element("div", "line gap-step", element("span", ""), element("div", "", content));
  }

  /** @param {Item | undefined} item */
  select(item) {
    this.selected = item;
    const causal = item && item.lane >= 0 && this.execution.hasMessages;
    this.relations = causal ? this.execution.relations(item) : undefined;
    this.redraw();
    this.onSelect(item);
  }

  /** @param {number} direction selects the next item that is listed, or with -1 the one before */
  step(direction) {
    const { rows, rowHeight } = this.diagram;
    const chosen = rows.findIndex(({ item }) => item && item === this.selected);
    let row = chosen < 0 ? Math.floor(this.pane.scrollTop / rowHeight) : chosen + direction;
    while (rows[row] && !rows[row]?.item) {
      row += direction;
    }
    if (rows[row]) {
      this.select(rows[row]?.item);
      this.root.scrollIntoView({ block: "start" });
      this.scrollTo(rows[row]?.place ?? 0, 0.3);
    }
  }

  /**
   * @param {number} place
   * @param {number} share how far down the pane it is to stand
   */
  scrollTo(place, share) {
    this.pane.scrollTop = this.diagram.rowAt(place) * this.diagram.rowHeight - share * this.pane.clientHeight;
    this.draw();
  }
}
