// The worker of one component version. Its first message is the script and the rest are commands.
// It answers each with a Reply as JSON, and sends null while it is busy.

import type { Position } from "../../sandbox/protocol.ts";
import { heartbeatMs } from "./budget.ts";
import { LoadError, Vm } from "./vm.ts";

let vm: Vm | undefined;
let lastBeatMs = 0;

function beat(): void {
  if (performance.now() - lastBeatMs < heartbeatMs) return;
  lastBeatMs = performance.now();
  postMessage(null);
}

async function answer(message: string): Promise<string> {
  if (vm) return vm.run(message);
  vm = await Vm.start(message, beat);
  return "{}";
}

function crash(error: unknown): string {
  const positions: Position[] = error instanceof LoadError ? [error.position] : [];
  const message = error instanceof LoadError ? error.message : `the script runtime failed: ${error}`;
  return JSON.stringify({ faults: [{ copy: "", kind: "crash", message, positions }] });
}

addEventListener("message", async ({ data }: MessageEvent<string>) => postMessage(await answer(data).catch(crash)));
