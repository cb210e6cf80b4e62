// kerf-csg/pace: a frame clock that sleeps, and a quality governor. Times are in milliseconds, on any clock
// of yours, such as performance.now(). docs/pacing.md says how each decides.
import {
  optional,
  readChoice,
  readFields,
  readFlag,
  readNumber,
  readPositive,
  readWhole,
} from "./fields.js";
import { Resource } from "./resource.js";
import { type Instance, instantiate, nanoseconds, refuseUntil } from "./wasm/instance.js";
import type { PaceCalls } from "./wasm/pace_calls.js";
import code from "./wasm/pace_code.js";
import * as layout from "./wasm/pace_layouts.js";

const MAX_SYSTEMS = 64;
const TIERS = ["high", "balanced", "low"] as const;

let calls: PaceCalls;
let heap: Instance<PaceCalls>["heap"];
let create: Instance<PaceCalls>["create"] = refuseUntil("loadPace");
let loading: Promise<Instance<PaceCalls>> | undefined;

export type Tier = (typeof TIERS)[number];

/** What the loop should do now. */
export interface Turn {
  /** Of the simulation, each of 1 / stepHz seconds. */
  steps: number;
  draws: boolean;
  /** Of a step not yet simulated, from 0 to 1, to interpolate by. */
  fraction: number;
  /** Since the last drawing, or 0 if the clock has rested since. */
  intervalMs: number;
  isLate: boolean;
}

export interface GovernorOptions {
  /** By default 60. */
  refreshHz?: number;
  /** The bottom of the range, if the refresh rate varies. */
  minRefreshHz?: number;
  /** By default it is chosen from the next three, which are taken to be ample if they are unknown. */
  firstTier?: Tier;
  cores?: number;
  memoryGiB?: number;
  /** The user wishes to save power or data. */
  saves?: boolean;
}

export interface FrameCost {
  /** The program's own work, without the wait for the display. */
  cpuMs: number;
  gpuMs?: number;
  isLate?: boolean;
}

export interface Decision {
  tier: Tier;
  targetFps: number;
  reason: string;
}

/** Says when to simulate and when to draw. It is idle until something is pending. */
export class Clock extends Resource {
  constructor(options: { stepHz?: number } = {}) {
    const fields = readFields(options, "options", ["stepHz"]);
    const stepHz = optional(readWhole, fields.stepHz, "options.stepHz", 1, 100000);
    const pointer = create("options", (result) =>
      calls.kerf_clock_create(heap.put(layout.clockOptions, { stepHz }), result),
    );
    super("Clock", pointer, calls.kerf_clock_destroy);
  }

  /** While any system, numbered from 0 to 63, has work pending, the clock steps and draws. */
  setPending(system: number, isPending: boolean): void {
    const index = readWhole(system, "system", 0, MAX_SYSTEMS - 1);
    calls.kerf_clock_set_pending(this.pointer, index, readFlag(isPending, "isPending"));
  }

  /** Asks for one frame, with no step. */
  redraw(): void {
    calls.kerf_clock_redraw(this.pointer);
  }

  /** Hidden, it does nothing. It redraws once it is shown. */
  setHidden(isHidden: boolean): void {
    calls.kerf_clock_set_hidden(this.pointer, readFlag(isHidden, "isHidden"));
  }

  /** `isDisplayRate`: requestAnimationFrame holds the loop to this rate, so the clock need not. */
  setRate(fps: number, isDisplayRate = false): void {
    const waits = readFlag(isDisplayRate, "isDisplayRate");
    calls.kerf_clock_set_rate(this.pointer, readPositive(fps, "fps"), waits);
  }

  /** When the loop must next take a turn: a time, which may have passed, or Infinity. */
  next(): number {
    const time = calls.kerf_clock_next(this.pointer);
    return time < 0 ? Infinity : Number(time) / 1e6;
  }

  /** It may be called early, and then does nothing. */
  turn(nowMs: number): Turn {
    return heap.scope(() => {
      const result = heap.put(layout.turn);
      calls.kerf_clock_turn(result, this.pointer, nanoseconds(readNumber(nowMs, "nowMs", 0)));
      const { steps, draws, fraction, intervalNs, isLate } = heap.read(layout.turn, result);
      return { steps, draws, fraction, intervalMs: intervalNs / 1e6, isLate };
    });
  }
}

/** Chooses a quality tier and a frame rate from what frames cost. */
export class Governor extends Resource {
  constructor(options: GovernorOptions = {}) {
    const keys = ["refreshHz", "minRefreshHz", "firstTier", "cores", "memoryGiB", "saves"];
    const fields = readFields(options, "options", keys);
    const first = optional(readChoice, fields.firstTier, "options.firstTier", TIERS);
    const pointer = create("options", (result) => {
      const settings = heap.put(layout.governorOptions, {
        refreshHz: optional(readPositive, fields.refreshHz, "options.refreshHz"),
        minRefreshHz: optional(readPositive, fields.minRefreshHz, "options.minRefreshHz"),
        firstTier: heap.putText(first === undefined ? undefined : TIERS[first]),
        cores: optional(readWhole, fields.cores, "options.cores", 1, 2 ** 16) ?? 8,
        memoryBytes: (optional(readPositive, fields.memoryGiB, "options.memoryGiB") ?? 8) * 2 ** 30,
        saves: readFlag(fields.saves, "options.saves"),
      });
      return calls.kerf_governor_create(settings, result);
    });
    super("Governor", pointer, calls.kerf_governor_destroy);
  }

  /** Call it after each frame that was drawn. True: there is a new decision. */
  observe(nowMs: number, cost: FrameCost): boolean {
    const fields = readFields(cost, "cost", ["cpuMs", "gpuMs", "isLate"]);
    return heap.scope(() => {
      const given = heap.put(layout.frameCost, {
        cpuNs: readNumber(fields.cpuMs, "cost.cpuMs", 0) * 1e6,
        gpuNs: readNumber(fields.gpuMs ?? 0, "cost.gpuMs", 0) * 1e6,
        isLate: readFlag(fields.isLate, "cost.isLate"),
      });
      const now = nanoseconds(readNumber(nowMs, "nowMs", 0));
      return calls.kerf_governor_observe(this.pointer, now, given) !== 0;
    });
  }

  get decision(): Decision {
    return heap.scope(() => {
      const result = heap.put(layout.decision);
      calls.kerf_governor_decision(result, this.pointer);
      const { tier, targetFps, reason } = heap.read(layout.decision, result);
      return { tier: TIERS[tier], targetFps, reason: heap.readText(reason) };
    });
  }
}

/** Compiles the pacing module, once. After that, the classes may also be imported by name. */
export async function loadPace(): Promise<{ Clock: typeof Clock; Governor: typeof Governor }> {
  ({ calls, heap, create } = await (loading ??= instantiate<PaceCalls>(code)));
  return { Clock, Governor };
}
