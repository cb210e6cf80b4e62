// What every plot uses. A page joins these scripts into one module, and tsc checks them as a whole.
// Names reach the page only as text.

const PALETTE = ["#5b93e0", "#eba04c", "#55b584", "#e0736b", "#a384dc", "#4cb7c4", "#d6be4a",
  "#db85b8"];
const MARGIN = { left: 58, top: 8, bottom: 20 };
const TIME_UNITS = ["ns", "µs", "ms", "s"];

// ---- Words and elements ----

/** @param {number} count */
const sayCount = (count) => Math.abs(count) >= 1e7
  ? count.toExponential(1)
  : count.toLocaleString("en-US", { maximumFractionDigits: Math.abs(count) < 100 ? 2 : 0 });

/** @param {number} ms */
function sayMs(ms) {
  const unit = clamp(Math.floor(Math.log10(Math.abs(ms) * 1.0001) / 3) + 2, 0, 3);
  const value = ms / 1000 ** (unit - 2);
  return ms === 0 ? "0" : `${Number(value.toPrecision(3))} ${TIME_UNITS[unit]}`;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
function add(parent, tag, properties = {}) {
  const child = parent.appendChild(document.createElement(tag));
  Object.assign(child, properties);
  return child;
}

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const readData = () => JSON.parse(element("data").textContent ?? "");
/** @param {string} name */
const theme = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
/** @param {(number | null)[]} values @returns {number} */
const largest = (values) => values.reduce((most, value) => Math.max(most ?? 0, value ?? 0), 0) ?? 0;

/**
 * The first index for which `isPast` holds, or the count. It must hold for all later ones.
 * @param {number} count
 * @param {(index: number) => boolean} isPast
 */
function bisect(count, isPast) {
  let low = 0;
  for (let high = count; low < high;) {
    const middle = (low + high) >> 1;
    [low, high] = isPast(middle) ? [low, middle] : [middle + 1, high];
  }
  return low;
}

/** @param {number} low @param {number} high @param {number} wanted */
function ticks(low, high, wanted) {
  const rough = (high - low) / Math.max(wanted, 2);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough * 0.999) ?? 10);
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1 || 0;
  return Array.from({ length }, (_, i) => (first + i) * step + 0);
}

// ---- A plot: a panel with a canvas, which `draw` fills and `describe` explains ----

const tip = add(document.body, "div", { id: "tip", hidden: true });

/**
 * A button's text, its label, the keys that do the same on the canvas, and what it does.
 * @typedef {[string, string, string[], () => void]} Action
 */

class Plot {
  width = 0;
  low = 0;
  high = 1;

  /**
   * @param {string} place
   * @param {string} title
   * @param {number} height
   * @param {(plot: Plot) => void} draw
   * @param {(share: number, event: PointerEvent) => string | undefined} describe
   */
  constructor(place, title, height, draw, describe) {
    this.panel = add(element(place), "div", { className: "plot" });
    this.header = add(this.panel, "header");
    add(this.header, "h3", { textContent: title });
    this.canvas = add(this.panel, "canvas", { role: "img", ariaLabel: title });
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.height = height;
    this.draw = draw;
    this.canvas.addEventListener("pointermove", (event) => {
      tip.textContent = describe(this.shareAt(event), event) ?? "";
      tip.hidden = !tip.textContent;
      tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20)}px`;
      tip.style.top = `${event.clientY + 16}px`;
    });
    this.canvas.addEventListener("pointerleave", () => { tip.hidden = true; });
    addEventListener("resize", () => this.redraw());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.redraw());
    queueMicrotask(() => this.redraw());
  }

  /** @param {string} text @param {string} colour */
  legend(text, colour) {
    const entry = add(this.header, "span");
    add(entry, "i", { className: "key" }).style.background = colour;
    entry.append(text);
  }

  /** @param {Action[]} actions @returns {HTMLElement} the row that holds their buttons */
  addActions(actions) {
    const controls = add(this.header, "div", { className: "controls" });
    for (const [textContent, ariaLabel, keys, onclick] of actions) {
      const title = `${ariaLabel} (${keys[0].replace("Arrow", "")})`;
      add(controls, "button", { textContent, ariaLabel, title, onclick });
    }
    Object.assign(this.canvas, { tabIndex: 0, role: "application" });
    this.canvas.addEventListener("keydown", (event) => {
      const action = actions.find(([, , keys]) => keys.includes(event.key));
      if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
        event.preventDefault();
        action[3]();
      }
    });
    return controls;
  }

  /**
   * The wheel zooms about the pointer. A drag reports each move, and then its end.
   * @param {(share: number, factor: number) => void} zoom
   * @param {(from: number, to: number, event: PointerEvent) => void} drag
   */
  addGestures(zoom, drag) {
    let from = NaN;
    this.canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      zoom(this.shareAt(event), event.deltaY < 0 ? 0.75 : 1 / 0.75);
    }, { passive: false });
    /** @param {PointerEvent} event */
    const follow = (event) => {
      if (event.type === "pointerdown") {
        this.canvas.setPointerCapture(event.pointerId);
        from = this.shareAt(event);
      }
      if (!Number.isNaN(from)) {
        drag(from, this.shareAt(event), event);
      }
      from = ["pointerup", "pointercancel"].includes(event.type) ? NaN : from;
    };
    const { canvas } = this;
    canvas.onpointerdown = canvas.onpointermove = follow;
    canvas.onpointerup = canvas.onpointercancel = follow;
  }

  redraw() {
    this.canvas.style.height = `${this.height}px`;
    this.width = this.canvas.clientWidth;
    this.canvas.width = this.width * devicePixelRatio;
    this.canvas.height = this.height * devicePixelRatio;
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.font = "11px system-ui, sans-serif";
    this.pen.textBaseline = "middle";
    this.draw(this);
  }

  /** Across the plotted area, from 0 to 1. @param {MouseEvent} event */
  shareAt(event) {
    return clamp((event.offsetX - MARGIN.left) / (this.width - MARGIN.left), 0, 0.999999);
  }

  /** @param {number} share */
  x(share) {
    return MARGIN.left + share * (this.width - MARGIN.left);
  }

  /** @param {number} value */
  y(value) {
    const share = clamp((value - this.low) / (this.high - this.low), 0, 1);
    return this.height - MARGIN.bottom - share * (this.height - MARGIN.bottom - MARGIN.top);
  }

  /** @param {string} text @param {number} x @param {number} y @param {CanvasTextAlign} align */
  text(text, x, y, align, colour = theme("faint")) {
    Object.assign(this.pen, { fillStyle: colour, textAlign: align });
    this.pen.fillText(text, x, y);
  }

  /** @param {number} value @param {string} colour */
  rule(value, colour) {
    this.pen.fillStyle = colour;
    this.pen.fillRect(MARGIN.left, Math.round(this.y(value)), this.width, 1);
  }

  /**
   * On whole pixels, so that neighbours leave no seam.
   * @param {number} from @param {number} to @param {number} low @param {number} high
   * @param {string} colour
   */
  bar(from, to, low, high, colour) {
    const left = Math.floor(this.x(from));
    this.pen.fillStyle = colour;
    this.pen.fillRect(left, this.y(high), Math.max(Math.floor(this.x(to)) - left, 1),
      this.y(low) - this.y(high));
  }

  /** Steps of equal width. @param {(number | null)[]} values @param {string} colour */
  line(values, colour) {
    Object.assign(this.pen, { strokeStyle: colour, lineWidth: 1.5, lineJoin: "round" });
    this.pen.beginPath();
    values.forEach((value, i) => {
      if (value !== null) {
        const join = values[i - 1] === null ? "moveTo" : "lineTo";
        this.pen[join](this.x(i / values.length), this.y(value));
        this.pen.lineTo(this.x((i + 1) / values.length), this.y(value));
      }
    });
    this.pen.stroke();
  }

  /** @param {number} low @param {number} high @param {(value: number) => string} say */
  scale(low, high, say) {
    Object.assign(this, { low, high: high > low ? high : low + 1 });
    for (const value of ticks(low, this.high, this.height / 35)) {
      this.rule(value, theme("line"));
      this.text(say(value), MARGIN.left - 6, this.y(value), "right");
    }
  }

  /** @param {number} low @param {number} high @param {(value: number) => string} say */
  axis(low, high, say) {
    for (const value of ticks(low, high, this.width / 110)) {
      const x = this.x((value - low) / (high - low));
      this.text(say(value), x, this.height - 7, x > this.width - 30 ? "right" : "center");
    }
  }
}
