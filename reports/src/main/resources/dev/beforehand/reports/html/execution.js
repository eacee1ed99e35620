// The events that the page carries. A place is an index in the order in which they are shown.

/**
 * @typedef {object} Fields what ExecutionJson writes of an event
 * @property {number} lane -1 for a fault
 * @property {string} text
 * @property {string} [whole] a logged line that the text cuts short
 * @property {string[]} [fields]
 * @property {string} [state]
 * @property {string} [time]
 * @property {string} [stamp]
 * @property {[string, string][]} [entries] those of its vector clock that changed
 * @property {number[]} [causes] the places of the events whose messages it receives
 *
 * @typedef {Fields & {place: number, changes?: string}} Item an event, or a fault between two
 * @typedef {[lane: number, kind: string, from: number, until: number, words: string]} Condition
 *
 * @typedef {object} Outline
 * @property {number} first
 * @property {number} total
 * @property {boolean} hasMessages
 * @property {string[]} lanes
 * @property {{place: number, text: string}[]} faults
 * @property {Condition[]} conditions
 *
 * @typedef {{outline: Outline, events: Fields[]}} Data
 */

export class Execution {
  /** @param {Data} data */
  constructor({ outline, events }) {
    this.lanes = outline.lanes;
    this.conditions = outline.conditions;
    this.hasMessages = outline.hasMessages;
    this.total = outline.total;
    this.first = outline.first;
    this.end = outline.first + events.length;
    /** @type {Item[]} */
    this.events = events.map((event, index) => ({ ...event, place: outline.first + index }));
    /** @type {Item[]} */
    this.items = [...this.events, ...outline.faults.map((fault) => ({ ...fault, lane: -1 }))];
    this.items.sort((a, b) => a.place - b.place);

    const clocks = this.lanes.map(() => new Map());
    for (const event of this.events) {
      const clock = clocks[event.lane];
      event.changes = event.entries
        ?.map(([name, now]) => `${name} ${clock?.has(name) ? `${clock.get(name)} → ` : ""}${now}`)
        .join(", ");
      event.entries?.forEach(([name, now]) => clock?.set(name, now));
    }
  }

  /**
   * The whole vector clock of an event, or no entries.
   * @param {Item} item
   */
  vector(item) {
    const own = item.entries ? this.upTo(item.place).filter(({ lane }) => lane === item.lane) : [];
    return new Map(own.flatMap((event) => event.entries ?? []));
  }

  /** @param {number} place */
  upTo(place) {
    return this.events.filter((event) => event.place <= place);
  }

  /**
   * The processes that hold, wait or are down at a place, or whose state is known there.
   * @param {number} place
   */
  standing(place) {
    // Past the events that the page has, their last states may be out of date.
    const known = place < this.end || this.end === this.total ? this.upTo(place) : [];
    const states = new Map(known.filter(({ state }) => state).map((e) => [e.lane, e.state]));
    const at = Math.min(place, this.total - 0.75);
    const now = this.conditions.filter(([, , from, until]) => from <= at && at < until);
    return this.lanes
      .map((name, lane) => {
        const own = now.filter((condition) => condition[0] === lane);
        const down = own.some(([, kind]) => kind === "down");
        const words = [...new Set(own.map((condition) => condition[4]))].join(", ");
        return { name, words, state: down ? "" : (states.get(lane) ?? "") };
      })
      .filter(({ words, state }) => words || state);
  }

  /**
   * For each place in the causal past or future of an event, which of the two it is in.
   * @param {Item} item
   */
  relations(item) {
    /** @type {Map<number, string>} */
    const relations = new Map();
    const ahead = new Set([item.lane]);
    for (const event of this.events.slice(item.place - this.first)) {
      if (ahead.has(event.lane) || event.causes?.some((cause) => relations.has(cause))) {
        ahead.add(event.lane);
        relations.set(event.place, "future");
      }
    }
    const behind = new Set([item.lane]);
    const sends = new Set();
    for (const event of this.upTo(item.place).reverse()) {
      if (behind.has(event.lane) || sends.has(event.place)) {
        behind.add(event.lane);
        event.causes?.forEach((cause) => sends.add(cause));
        relations.set(event.place, "past");
      }
    }
    return relations;
  }
}

/**
 * The smaller print of an event.
 * @param {Item} item
 */
export function particulars({ time, stamp, changes, state, fields = [] }) {
  const parts = [time, stamp && `stamp ${stamp}`, changes && `clock: ${changes}`, state, ...fields];
  return parts.filter(Boolean).join("; ");
}
