// The one instance of the kernel's module, which all worlds share.
import { type Instance, instantiate, refuseUntil } from "./instance.js";
import type { KernelCalls } from "./kernel_calls.js";
import code from "./kernel_code.js";

type Kernel = Instance<KernelCalls>;

export let kernel: KernelCalls;
export let heap: Kernel["heap"];
export let check: Kernel["check"];
export let create: Kernel["create"] = refuseUntil("loadKerf");

let loading: Promise<void> | undefined;

export function loadKernel(): Promise<void> {
  return (loading ??= instantiate<KernelCalls>(code).then((instance) => {
    ({ calls: kernel, heap, check, create } = instance);
  }));
}
