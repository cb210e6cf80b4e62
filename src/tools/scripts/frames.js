// The graph of every frame, which chooses what the timeline shows.

class FrameGraph {
  /** The points in view. */
  from = 0;
  /** The frames that the timeline shows. */
  opened = { first: 0, last: 0 };
  /** @type {number[]} */
  dragged = [];

  /** @param {Frames} frames @param {Timeline} timeline @param {Row} row */
  constructor(frames, timeline, row) {
    this.frames = frames;
    this.timeline = timeline;
    this.row = row;
    this.to = frames.intervalUs.length;
    /** @type {Plot} */
    this.plot = new Plot("frames", "Every frame", 230, () => this.#draw(),
      (share) => this.#describe(share));
    this.plot.canvas.id = "frame-graph";
    this.#addLegend();
    this.plot.addActions([
      ["←", "Earlier", ["ArrowLeft"], () => this.#slide(-0.5)],
      ["→", "Later", ["ArrowRight"], () => this.#slide(0.5)],
      ["+", "Zoom in", ["+", "="], () => this.#zoom(0.5, 0.5)],
      ["−", "Zoom out", ["-"], () => this.#zoom(0.5, 2)],
      ["All", "Show all", ["0"], () => this.#showPoints(0, Infinity)],
      ["Open", "Open these frames", ["Enter"], () => this.#openView()],
    ]);
    this.plot.addGestures((share, factor) => this.#zoom(share, factor),
      (from, to, event) => this.#drag(from, to, event));
    const choices = add(timeline.plot.header, "div", { className: "controls" });
    timeline.controls.before(choices);
    this.field = this.#addField(choices);
    this.menu = this.#addMenu(choices);
    timeline.onChange = () => this.#followTimeline();
    this.#open(frames.pinned[0] ?? frames.from);
  }

  #addLegend() {
    const { cpuUs, gpuUs, notes } = this.frames;
    const colours = { interval: "interval", late: "bad", CPU: cpuUs && "cpu", GPU: gpuUs && "gpu",
      budget: "good", note: notes[0] && "note" };
    for (const [name, colour] of Object.entries(colours).filter(([, shown]) => shown)) {
      this.plot.legend(name, `var(--${colour})`);
    }
    add(this.plot.header, "span", { textContent: "Click or drag to open frames." });
  }

  /** @param {HTMLElement} parent */
  #addField(parent) {
    const { frames: { count }, row } = this;
    const field = add(parent, "input", { type: "number", ariaLabel: "Frame number",
      min: `${frameNumber(row.names[0])}`, max: `${frameNumber(row.names[row.count - 1])}` });
    field.addEventListener("change", () => field.reportValidity() &&
      this.#open(bisect(count, (i) => frameNumber(i) >= Number(field.value))));
    return field;
  }

  /** @param {HTMLElement} parent */
  #addMenu(parent) {
    const menu = add(parent, "select", { id: "frame-menu", ariaLabel: "Slowest frames" });
    this.frames.pinned.forEach((index, i, { length }) => {
      const box = this.#boxOf(index);
      const ms = this.row.ends[box] - this.row.starts[box];
      add(menu, "option", { value: `${index}`, textContent:
        `Frame ${sayFrame(index)}: ${sayMs(ms)}${i + 1 < length ? "" : " (typical)"}` });
    });
    menu.addEventListener("change", () => this.#open(Number(menu.value)));
    return menu;
  }

  // ---- What is open ----

  /** That frame's box or, if it was left out, the next. @param {number} index */
  #boxOf(index) {
    const { row } = this;
    return Math.min(bisect(row.count, (i) => row.names[i] >= index), row.count - 1);
  }

  /** @param {number} first */
  #open(first, last = first) {
    this.timeline.show(this.row.starts[this.#boxOf(first)], this.row.ends[this.#boxOf(last)]);
  }

  #openView() {
    this.#open(this.from * this.frames.stride, this.to * this.frames.stride - 1);
  }

  #followTimeline() {
    const { row, timeline, frames } = this;
    const rounding = SHORTEST_VIEW_MS / 4;
    const [first, last] = [timeline.from + rounding, timeline.to - rounding]
      .map((ms) => row.names[Math.min(row.firstAfter(ms), row.count - 1)]);
    this.opened = { first, last };
    this.field.value = timeline.plot.canvas.dataset.frame = `${frameNumber(first)}`;
    this.menu.value = first === last ? `${first}` : "";
    const cause = frames.causes.find(({ index }) => index === first && index === last);
    const notes = frames.notes.filter(({ index }) => index >= first && index <= last).slice(0, 5);
    timeline.caption.textContent = [
      first === last ? "Frame" : `Frames ${sayFrame(first)} to`,
      `${sayFrame(last)}:`,
      timeline.caption.textContent,
      cause ? `A hitch${cause.text && `, because of ${cause.text}`}.` : "",
      ...notes.map(({ text }) => `Note: ${text}.`),
    ].join(" ");
    this.plot.redraw();
  }

  // ---- The view ----

  /** @param {number} share */
  #pointAt(share) {
    return this.from + share * (this.to - this.from);
  }

  /** @param {number} frame */
  #shareOf(frame) {
    return (frame / this.frames.stride - this.from) / (this.to - this.from);
  }

  /** @param {number} from @param {number} count */
  #showPoints(from, count) {
    const all = this.frames.intervalUs.length;
    const shown = Math.min(Math.max(Math.round(count), 10), all);
    this.from = clamp(Math.round(from), 0, all - shown);
    this.to = this.from + shown;
    this.plot.redraw();
  }

  /** @param {number} share */
  #slide(share) {
    this.#showPoints(this.#pointAt(share), this.to - this.from);
  }

  /** @param {number} share @param {number} factor */
  #zoom(share, factor) {
    const count = (this.to - this.from) * factor;
    this.#showPoints(this.#pointAt(share) - share * count, count);
  }

  /** @param {number} start @param {number} end @param {PointerEvent} event */
  #drag(start, end, event) {
    const [from, to] = [Math.min(start, end), Math.max(start, end)];
    this.dragged = event.type === "pointermove" ? [from, to] : [];
    if (event.type !== "pointerup") {
      this.plot.redraw();
    } else if ((to - from) * this.plot.width < 5) {
      this.#open(this.#longestFrameOf(this.#pointNear(from)));
    } else {
      this.#showPoints(this.#pointAt(from), this.#pointAt(to) - this.#pointAt(from));
      this.#openView();
    }
  }

  /** @param {number} point */
  #longestFrameOf(point) {
    const { row, frames: { stride } } = this;
    let longest = this.#boxOf(point * stride);
    for (let i = longest; row.names[i] < (point + 1) * stride; i++) {
      longest = row.ends[i] - row.starts[i] > row.ends[longest] - row.starts[longest] ? i : longest;
    }
    return row.names[longest];
  }

  /** The longest near the pointer, so that a spike is easy to hit. @param {number} share */
  #pointNear(share) {
    const { intervalUs } = this.frames;
    const reach = this.to - this.from > this.plot.width / 6 ? 4 / this.plot.width : 0;
    let longest = Math.floor(this.#pointAt(share));
    const end = Math.min(this.#pointAt(share + reach), this.to);
    for (let i = Math.floor(this.#pointAt(Math.max(share - reach, 0))); i < end; i++) {
      longest = intervalUs[i] > intervalUs[longest] ? i : longest;
    }
    return longest;
  }

  // ---- Drawing ----

  /** The longest point in each column of pixels. @param {(number | null)[]} us */
  #columnsMs(us) {
    const count = this.to - this.from;
    const length = Math.max(Math.min(count, this.plot.width - MARGIN.left), 1);
    return Array.from({ length }, (_, i) => {
      const [from, to] = [i, i + 1].map((at) => this.from + Math.round(at * count / length));
      const known = us.slice(from, to).filter((point) => point !== null);
      return known.length > 0 ? largest(known) / 1000 : null;
    });
  }

  /** @param {(number | null)[]} us @param {string} colour */
  #drawBars(us, colour) {
    const late = theme("bad");
    this.#columnsMs(us).forEach((ms, i, { length }) => {
      const gap = length * 5 < this.plot.width ? 1 / this.plot.width : 0;
      this.plot.bar(i / length, (i + 1) / length - gap, 0, ms ?? 0,
        (ms ?? 0) > 1.1 * this.frames.budgetMs ? late : colour);
    });
  }

  /** @param {number[]} shares @param {string} colour */
  #shade(shares, colour) {
    const [left, right] = shares.map((share) => clamp(share, 0, 1));
    if (right > left) {
      this.plot.bar(left, right, 0, this.plot.high, theme(colour));
    }
  }

  /** @param {string} text @param {number} frame @param {number} y @param {string} colour */
  #mark(text, frame, y, colour) {
    const share = this.#shareOf(frame);
    if (share >= 0 && share <= 1) {
      this.plot.text(text, this.plot.x(share), y, "center", colour);
    }
  }

  #draw() {
    const { plot, opened } = this;
    const { intervalUs, cpuUs, gpuUs, budgetMs, stride, from, to, count, notes } = this.frames;
    // Start-up must not flatten the rest, so it sets the scale only when it is all there is.
    const settled = Math.ceil(from / stride) < this.to ? Math.ceil(from / stride) : 0;
    const topMs = largest([intervalUs, gpuUs ?? []].map((us) =>
      largest(us.slice(Math.max(this.from, settled), this.to)))) / 1000;
    plot.scale(0, 1.1 * Math.max(topMs, Math.min(budgetMs, 2 * topMs)), sayMs);
    drawFrameAxis(plot, this.from * stride, this.to * stride);
    this.#drawBars(intervalUs, theme("interval"));
    this.#drawBars(cpuUs ?? [], theme("cpu"));
    plot.line(this.#columnsMs(gpuUs ?? []), theme("gpu"));
    for (const span of [[0, from], [to, count]]) {
      this.#shade(span.map((frame) => this.#shareOf(frame)), "shade");
    }
    this.#shade([this.#shareOf(opened.first), this.#shareOf(opened.last + 1)], "opened");
    this.#shade(this.dragged, "opened");
    if (budgetMs < plot.high) {
      plot.rule(budgetMs, theme("good"));
    }
    const noteColour = theme("note");
    notes.forEach(({ index }) => this.#mark("◆", index + 0.5, MARGIN.top + 8, noteColour));
    this.#mark("▼", (opened.first + opened.last + 1) / 2, 5, theme("ink"));
    plot.canvas.dataset.frames = `${this.from * stride}-${Math.min(this.to * stride, count)}`;
  }

  /** @param {number} share */
  #describe(share) {
    const { intervalUs, cpuUs, gpuUs, stride, notes } = this.frames;
    const point = this.#pointNear(share);
    const times = Object.entries({ "": intervalUs, "CPU ": cpuUs, "GPU ": gpuUs })
      .flatMap(([name, us]) => us?.[point] ? `${name}${sayMs(us[point] / 1000)}` : []);
    const near = notes.filter(({ index }) =>
      Math.abs(this.#shareOf(index + 0.5) - share) * this.plot.width < 6);
    const subject = stride > 1 ? `Longest of ${stride} from frame` : "Frame";
    return [`${subject} ${sayFrame(point * stride)}`,
      times.join(", "), ...near.slice(0, 5).map(({ text }) => text)].join("\n");
  }
}
