// Runs a game in real time.

import type { Player } from "./player.ts";

/** How long a frame waits for one script. */
export const patienceMs = 50;
/** The most game time in one frame, so that coming back to the tab is no leap. */
const longestFrameMs = 100;

export async function run(player: Player): Promise<never> {
  for (let lastMs = await new Promise(requestAnimationFrame); ; ) {
    const nowMs = await new Promise(requestAnimationFrame);
    await player.step(1, Math.min(nowMs - lastMs, longestFrameMs));
    lastMs = nowMs;
  }
}
