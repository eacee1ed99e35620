// The space-time diagram beside the rows of the event browser. Only the rows in view are drawn.

import { svgElement } from "./elements.js";

/**
 * @typedef {import("./execution.js").Item} Item
 * @typedef {import("./execution.js").Execution} Execution
 *
 * @typedef {object} Row one item, or a gap
 * @property {number} place where it begins
 * @property {Item} [item]
 * @property {Item[]} folded what a gap stands for
 *
 * @typedef {{x: number, y: number, row: number}} End
 */

const MAX_ARROWS = 400;
// Below these widths of a lane, its name is turned on end, and then left to the rows' text.
const LEVEL_NAME = 72;
const UPRIGHT_NAME = 12;

export class BrowserDiagram {
  /**
   * @param {Execution} execution
   * @param {Row[]} rows
   * @param {number[]} lanes those that are not hidden
   * @param {number} room the most that it may be wide
   * @param {number} rowHeight
   */
  constructor(execution, rows, lanes, room, rowHeight) {
    this.execution = execution;
    this.rows = rows;
    this.rowHeight = rowHeight;
    this.pitch = Math.min(120, room / Math.max(1, lanes.length));
    this.width = Math.ceil(this.pitch * lanes.length);
    this.xs = new Map(lanes.map((lane, column) => [lane, (column + 0.5) * this.pitch]));
    /** @type {[End, End][]} */
    this.arrows = [];
    for (const event of execution.events) {
      for (const cause of event.causes ?? []) {
        const from = this.end(execution.events[cause - execution.first]);
        const to = this.end(event);
        if (from && to && (rows[from.row]?.item || rows[to.row]?.item)) {
          this.arrows.push([from, to]);
        }
      }
    }
  }

  /**
   * The last row that begins at the place or before it.
   * @param {number} place
   */
  rowAt(place) {
    let [low, high] = [0, this.rows.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      [low, high] = (this.rows[middle]?.place ?? 0) <= place ? [middle + 1, high] : [low, middle];
    }
    return low - 1;
  }

  /** @param {number} row */
  y(row) {
    return (row + 0.5) * this.rowHeight;
  }

  /** @param {Item | undefined} event */
  end(event) {
    const x = event && this.xs.get(event.lane);
    if (!event || x === undefined) {
      return undefined;
    }
    const row = this.rowAt(event.place);
    return { x, y: this.y(row), row };
  }

  /** The names over the lanes. */
  header() {
    const level = this.pitch >= LEVEL_NAME;
    const most = level ? Math.floor(this.pitch / 7) : 14;
    const names = [...this.xs].map(([lane, x]) => {
      const name = this.execution.lanes[lane] ?? "";
      const text = name.length > most ? `${name.slice(0, 3)}…${name.slice(4 - most)}` : name;
      const place = level ? `translate(${x} 20)` : `translate(${x + 4} 100) rotate(-90)`;
      const look = { class: level ? "middle" : "", transform: place };
      return svgElement("text", look, text, svgElement("title", {}, name));
    });
    const height = level ? 30 : this.pitch >= UPRIGHT_NAME ? 104 : 0;
    return svgElement("svg", { class: "drawing", width: this.width, height }, ...(height ? names : []));
  }

  /**
   * @param {number} first the first row to draw
   * @param {number} end the row after the last
   * @param {(item: Item) => string} classOf
   */
  draw(first, end, classOf) {
    const top = first * this.rowHeight;
    const height = (end - first) * this.rowHeight;
    const thin = Math.min(6, this.pitch / 3);
    const marks = [...this.xs.values()].map((x) => path("rule", `M${x} ${top}v${height}`));
    for (const [lane, kind, from, until] of this.execution.conditions) {
      const x = this.xs.get(lane);
      const above = Math.max(first - 1, this.rowAt(from));
      const below = until >= this.execution.total - 0.5 ? end : Math.min(end, this.rowAt(until));
      if (x !== undefined && above < below) {
        const half = kind === "hold" ? thin : kind === "fault" ? this.pitch * 0.45 : 0;
        const sides = half ? `h${2 * half}V${this.y(below)}h${-2 * half}Z` : `V${this.y(below)}`;
        marks.push(path(kind, `M${x - half} ${this.y(above)}${sides}`));
      }
    }
    const crossing = this.arrows.filter(([from, to]) => from.row < end && to.row >= first);
    const ending = crossing.filter(([from, to]) => from.row >= first || to.row < end);
    for (const [from, to] of crossing.length > MAX_ARROWS ? ending : crossing) {
      const whole = this.rows[from.row]?.item && this.rows[to.row]?.item;
      marks.push(...arrow(from, to, Boolean(whole)));
    }
    for (const { item } of this.rows.slice(first, end)) {
      const at = this.end(item);
      if (item && at) {
        marks.push(svgElement("circle", { class: `dot ${classOf(item)}`, cx: at.x, cy: at.y, r: 4 }));
      }
    }
    const frame = { width: this.width, height, viewBox: `0 ${top} ${this.width} ${height}` };
    return svgElement("svg", { class: "drawing", "aria-hidden": "true", ...frame }, ...marks);
  }
}

/**
 * @param {string} className
 * @param {string} d
 */
function path(className, d) {
  return svgElement("path", { class: className, d });
}

/**
 * @param {End} from
 * @param {End} to
 * @param {boolean} whole whether neither end is in a gap
 */
function arrow(from, to, whole) {
  // A message to self bends, so as not to hide its lane.
  const bend = { x: (from.x + to.x) / 2 + (from.x === to.x ? 18 : 0), y: (from.y + to.y) / 2 };
  const shaft = path(whole ? "message" : "cropped", `M${from.x} ${from.y}L${bend.x} ${bend.y}L${to.x} ${to.y}`);
  const head = path("head message", "M-5 0l-8 3.5v-7Z");
  const degrees = (Math.atan2(to.y - bend.y, to.x - bend.x) * 180) / Math.PI;
  head.setAttribute("transform", `translate(${to.x} ${to.y}) rotate(${degrees})`);
  return whole ? [shaft, head] : [shaft];
}
