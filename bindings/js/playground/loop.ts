// The frame loop. Kerf's clock says when to draw, and its governor at what quality.
import { Clock, Governor, type Tier } from "kerf-csg/pace";
import { element, formatMs } from "./page.js";
import type { Detail } from "./stage.js";

export const STEP_HZ = 60;
const READOUT_MS = 250;

export interface Quality extends Detail {
  /** Of the kernel's work in one frame. */
  budgetMs: number;
  mostParts: number;
}

const QUALITIES: Record<Tier, Quality> = {
  high: { pixelRatio: Math.min(devicePixelRatio, 2), shadowSize: 2048, budgetMs: 4, mostParts: 32 },
  balanced: {
    pixelRatio: Math.min(devicePixelRatio, 2) * 0.75,
    shadowSize: 1024,
    budgetMs: 3,
    mostParts: 20,
  },
  low: {
    pixelRatio: Math.min(devicePixelRatio, 2) * 0.5,
    shadowSize: 0,
    budgetMs: 2,
    mostParts: 10,
  },
};

export interface Hooks {
  /** Simulates so many steps. */
  advance(steps: number): { hasMoved: boolean; isBusy: boolean };
  draw(): void;
  setQuality(quality: Quality): void;
}

export class Loop {
  frameCount = 0;
  readonly governor: Governor;
  readonly #clock = new Clock({ stepHz: STEP_HZ });
  readonly #hooks: Hooks;
  #request = 0;
  #isRedrawWanted = false;
  #isContextLost = false;
  #recent = { since: 0, worstMs: 0 };

  constructor(hooks: Hooks) {
    // Only some browsers tell the last two.
    const machine: Navigator & { deviceMemory?: number; connection?: { saveData?: boolean } } =
      navigator;
    this.governor = new Governor({
      cores: machine.hardwareConcurrency,
      memoryGiB: machine.deviceMemory,
      saves: machine.connection?.saveData,
    });
    this.#hooks = hooks;
    this.#followDecision();
    document.addEventListener("visibilitychange", () => this.#followVisibility());
    this.#followVisibility();
  }

  get quality(): Quality {
    return QUALITIES[this.governor.decision.tier];
  }

  get isIdle(): boolean {
    return this.#request === 0;
  }

  readonly redraw = (): void => {
    this.#isRedrawWanted = true;
    this.#clock.redraw();
    this.#schedule();
  };

  setContextLost(isLost: boolean): void {
    this.#isContextLost = isLost;
    this.#followVisibility();
  }

  #followVisibility(): void {
    this.#clock.setHidden(document.hidden || this.#isContextLost);
    this.redraw();
  }

  #followDecision(): void {
    const { tier, targetFps, reason } = this.governor.decision;
    this.#clock.setRate(targetFps, true);
    this.#hooks.setQuality(this.quality);
    element("#quality").textContent = `${tier} (${reason.replace("start: ", "")})`;
  }

  #schedule(): void {
    if (this.#request === 0 && this.#clock.next() < Infinity) {
      this.#request = requestAnimationFrame(this.#turn);
    }
  }

  readonly #turn = (now: number): void => {
    this.#request = 0;
    const turn = this.#clock.turn(now);
    if (turn.draws) {
      const start = performance.now();
      const { hasMoved, isBusy } = this.#hooks.advance(turn.steps);
      const draws = hasMoved || this.#isRedrawWanted;
      this.#isRedrawWanted = false;
      if (draws) {
        this.#hooks.draw();
        this.frameCount++;
      }
      const cpuMs = performance.now() - start;
      this.#clock.setPending(0, isBusy);
      this.#showCost(now, cpuMs, !isBusy);
      // A browser hides the GPU's time. But it holds a frame back until the last has been drawn.
      const gpuMs = turn.isLate ? turn.intervalMs : 0;
      if (draws && this.governor.observe(now, { cpuMs, gpuMs, isLate: turn.isLate })) {
        this.#followDecision();
        this.redraw();
      }
    }
    this.#schedule();
  };

  #showCost(now: number, cpuMs: number, isLast: boolean): void {
    const worstMs = (this.#recent.worstMs = Math.max(this.#recent.worstMs, cpuMs));
    if (isLast || now - this.#recent.since > READOUT_MS) {
      const state = isLast ? "now asleep" : `worst ${formatMs(worstMs)}`;
      element("#frame-cost").textContent = `${formatMs(cpuMs)}, ${state}`;
      this.#recent = { since: now, worstMs: 0 };
    }
  }
}
