// The timeline: a flame chart of every thread and the GPU, which zooms, pans and searches.

const ROW_HEIGHT = 19;
const MAX_TIMELINE_HEIGHT = 6000;
const SHORTEST_VIEW_MS = 1e-5;

class Timeline {
  from = 0;
  to = 1;
  search = new Search("");
  lastFound = -Infinity;
  /** What is in view. @type {{ track: Track, row?: Row, top: number }[]} */
  lines = [];
  onChange = () => {};

  constructor() {
    const rows = tracks.flatMap((track) => track.rows);
    this.first = rows.reduce((ms, row) => Math.min(ms, row.starts[0]), Infinity);
    this.last = rows.reduce((ms, row) => Math.max(ms, row.ends[row.count - 1]), -Infinity);
    /** @type {Plot} */
    this.plot = new Plot("timeline", "Timeline", 0, () => this.#draw(),
      (share, event) => this.#describe(share, event));
    this.plot.canvas.id = "flame";
    this.caption = add(this.plot.panel, "p", { id: "causes", role: "status" });
    this.plot.canvas.before(this.caption);
    this.controls = this.plot.addActions([
      ["←", "Pan left", ["ArrowLeft", "a"], () => this.#pan(-0.25)],
      ["→", "Pan right", ["ArrowRight", "d"], () => this.#pan(0.25)],
      ["+", "Magnify", ["+", "=", "w"], () => this.#zoom(0.5, 0.5)],
      ["−", "Widen", ["-", "s"], () => this.#zoom(0.5, 2)],
      ["All", "Show the whole run", ["0"], () => this.show(this.first, this.last)],
    ]);
    this.matches = add(this.plot.header, "span", { id: "matches", role: "status" });
    this.controls.before(this.matches);
    this.#addSearch();
    this.#addGestures();
    if (data.timeline.omissions.length > 0) {
      add(this.plot.panel, "p", { id: "omissions", textContent:
        `To stay small, this page leaves out ${data.timeline.omissions.join(" It leaves out ")} ` +
        "The slowest frames keep more. For all of a shorter stretch, use --from and --to." });
    }
    this.show(this.first, this.last);
  }

  /** @param {number} from @param {number} to */
  show(from, to) {
    const length = Math.max(Math.min(to - from, this.last - this.first), SHORTEST_VIEW_MS);
    this.from = Math.max(Math.min(from, this.last - length), this.first);
    this.to = this.from + length;
    this.#layOut();
    this.plot.redraw();
    this.plot.canvas.dataset.ms = `${this.from}-${this.to}`;
    this.caption.textContent =
      `${sayMs(length)} in view, from ${(this.from / 1000).toFixed(3)} s.`;
    this.matches.textContent =
      this.search.text && `${sayCount(this.search.countIn(this.from, this.to))} in view`;
    this.onChange();
  }

  /** @param {number} share */
  #timeAt(share) {
    return this.from + share * (this.to - this.from);
  }

  /** @param {number} share */
  #pan(share) {
    this.show(this.#timeAt(share), this.#timeAt(share + 1));
  }

  /** @param {number} share @param {number} factor */
  #zoom(share, factor) {
    const from = share - share * factor;
    this.show(this.#timeAt(from), this.#timeAt(from + factor));
  }

  #addGestures() {
    let last = 0;
    this.plot.addGestures((share, factor) => this.#zoom(share, factor), (from, to, event) => {
      const hasMoved = Math.abs(to - from) * this.plot.width >= 4;
      const box = event.type === "pointerup" && !hasMoved && this.#boxAt(to, event);
      if (box) {
        this.show(box.row.starts[box.index], box.row.ends[box.index]);
      } else if (event.type === "pointermove") {
        this.#pan(last - to);
      }
      last = to;
    });
  }

  #addSearch() {
    const field = add(this.controls, "input", { type: "search", ariaLabel: "Search",
      placeholder: "Search, then Enter", hidden: namedRows.length === 0 });
    field.oninput = () => {
      this.search = new Search(field.value);
      this.lastFound = -Infinity;
      this.show(this.from, this.to);
    };
    field.onkeydown = ({ key }) => key === "Enter" && field.value ? this.#findNext() : undefined;
  }

  // It starts again from the beginning when it reaches the end.
  #findNext() {
    const isInView = this.lastFound >= this.from && this.lastFound < this.to;
    const found = this.search.next(isInView ? this.lastFound : this.from - SHORTEST_VIEW_MS) ??
      this.search.next(-Infinity);
    if (found) {
      const [start, end] = found;
      const margin = (end - start) / 4 + SHORTEST_VIEW_MS;
      this.lastFound = start;
      this.show(start - margin, end + margin);
    }
  }

  #layOut() {
    this.lines = [];
    for (const track of tracks) {
      const rows = track.rows.filter((row) => row.hasAnyIn(this.from, this.to));
      for (const row of rows.length > 0 && track.title ? [undefined, ...rows] : rows) {
        this.lines.push({ track, row, top: this.lines.length * ROW_HEIGHT });
      }
    }
    this.lines = this.lines.filter(({ top }) => top < MAX_TIMELINE_HEIGHT);
    this.plot.height = this.lines.length * ROW_HEIGHT + MARGIN.bottom;
  }

  #draw() {
    this.plot.axis(0, this.to - this.from, sayMs);
    for (const { track, row, top } of this.lines) {
      if (row) {
        this.#drawRow(track, row, top);
      } else {
        this.plot.text(track.title, 0, top + ROW_HEIGHT / 2 + 1, "left");
      }
    }
    if (this.lines.length * ROW_HEIGHT >= MAX_TIMELINE_HEIGHT) {
      this.plot.text("More below: zoom in", 0, this.plot.height - 7, "left", theme("bad"));
    }
  }

  /** Only one box is drawn in a pixel. @param {Track} track @param {Row} row @param {number} top */
  #drawRow(track, row, top) {
    const { plot } = this;
    const pixelMs = (this.to - this.from) / (plot.width - MARGIN.left);
    /** @param {number} ms */
    const xOf = (ms) => plot.x(clamp((ms - this.from) / (this.to - this.from), 0, 1));
    for (let i = row.firstAfter(this.from); i < row.count && row.starts[i] < this.to;
      i = Math.max(i + 1, row.firstAfter(row.starts[i] + pixelMs))) {
      const [name, ms] = [row.names[i], row.ends[i] - row.starts[i]];
      const [left, width] = [xOf(row.starts[i]), xOf(row.ends[i]) - xOf(row.starts[i])];
      const isFrame = track.kind === "frames";
      const isLate = isFrame && ms > 1.1 * (data.frames?.budgetMs ?? Infinity);
      const isDim = !isFrame && !this.search.hits[name];
      plot.pen.globalAlpha = isDim ? 0.2 : 1;
      plot.pen.fillStyle = isLate ? PALETTE[3] : isFrame ? GREY : nameColours[name];
      plot.pen.fillRect(left, top, width > 3 ? width - 1 : Math.max(width, 1), ROW_HEIGHT - 1);
      plot.pen.globalAlpha = 1;
      if (width > 24) {
        const text = this.#nameOf(track, name);
        plot.text(this.#fit([`${text}  ${sayMs(ms)}`, text], width - 8), left + 4,
          top + ROW_HEIGHT / 2, "left", isDim ? theme("faint") : "#111");
      }
    }
  }

  /**
   * The first that fits, or else the start of the last.
   * @param {string[]} texts @param {number} width
   */
  #fit(texts, width) {
    /** @param {string} text */
    const fits = (text) => this.plot.pen.measureText(text).width <= width;
    const last = texts[texts.length - 1];
    const cut = () => bisect(last.length, (i) => !fits(`${last.slice(0, i + 1)}…`));
    return texts.find(fits) ?? `${last.slice(0, cut())}…`;
  }

  /** @param {Track} track @param {number} name */
  #nameOf(track, name) {
    return track.kind === "frames" ? `Frame ${sayFrame(name)}` : data.timeline.names[name].text;
  }

  /** @param {number} share @param {PointerEvent} event */
  #boxAt(share, event) {
    const { track, row } = this.lines[Math.floor(event.offsetY / ROW_HEIGHT)] ?? {};
    const index = row?.firstAfter(this.#timeAt(share - 1 / this.plot.width)) ?? 0;
    const isHit = row && row.starts[index] <= this.#timeAt(share + 1 / this.plot.width);
    return isHit ? { track, row, index } : undefined;
  }

  /** @param {number} share @param {PointerEvent} event */
  #describe(share, event) {
    const box = this.#boxAt(share, event);
    if (!box) {
      return undefined;
    }
    const { track, row, index } = box;
    const owner = track.kind === "zones" ? ` (${data.timeline.names[row.names[index]].owner})` : "";
    return `${this.#nameOf(track, row.names[index])}${owner}\n` +
      sayMs(row.ends[index] - row.starts[index]);
  }
}
