// The structs of <kerf/pace.h>, as in layouts.ts.
import { allocator } from "./layouts.js";
import { bits64, bool, f64, struct, u32, u64 } from "./structs.js";

const pointer = u32;

export const clockOptions = struct("kerf_clock_options", { allocator, stepHz: u32, maxSteps: u32 });

export const turn = struct("kerf_turn", {
  steps: u32,
  droppedSteps: u64,
  ticks: bits64,
  draws: bool,
  fraction: f64,
  intervalNs: u64,
  isLate: bool,
});

export const governorOptions = struct("kerf_governor_options", {
  allocator,
  refreshHz: f64,
  tiers: pointer,
  budgets: pointer,
  tierCount: u32,
  budgetCount: u32,
  memoryBytes: u64,
  cores: u32,
  saves: bool,
  isOff: bool,
  firstTier: pointer,
  floorTier: pointer,
  fixedTier: pointer,
  minRefreshHz: f64,
});

export const frameCost = struct("kerf_frame_cost", { cpuNs: u64, gpuNs: u64, isLate: bool });

export const decision = struct("kerf_decision", {
  tier: u32,
  tierName: pointer,
  targetFps: f64,
  reason: pointer,
});
