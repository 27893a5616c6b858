import { callable, finite } from "./arguments.ts";

const maxTimers = 10_000;

/** A shorter delay would let a timer that sets itself keep a frame from ending. */
const shortestDelayMs = 1;

/** Sixty frames of 1000/60 ms add up to slightly less than a second. */
const roundingMs = 1e-6;

interface Timer {
  id: number;
  dueMs: number;
  everyMs: number | undefined;
  handler: () => unknown;
}

/** One copy's timers, in game time. */
export class Timers {
  /** No timer is due before this. */
  nextMs = Infinity;
  #timers = new Map<number, Timer>();
  #lastId = 0;

  set(handler: () => unknown, nowMs: number, delayMs: number, repeat: boolean): number {
    callable("a timer's handler", handler);
    const delay = Math.max(finite("a timer's delay", delayMs), shortestDelayMs);
    if (this.#timers.size >= maxTimers) throw new RangeError(`a copy can have at most ${maxTimers} timers`);
    const id = ++this.#lastId;
    const dueMs = nowMs + delay - roundingMs;
    this.#timers.set(id, { id, dueMs, everyMs: repeat ? delay : undefined, handler });
    this.nextMs = Math.min(this.nextMs, dueMs);
    return id;
  }

  clear(id: number | null | undefined): void {
    if (typeof id === "number") this.#timers.delete(id);
  }

  clearAll(): void {
    this.#timers.clear();
    this.nextMs = Infinity;
  }

  /** Calls `fire` for each timer that is due, earliest first. An interval is due once for each period that has passed. */
  run(nowMs: number, fire: (handler: () => unknown) => void): void {
    const due: Timer[] = [];
    this.nextMs = Infinity;
    for (const timer of this.#timers.values()) {
      for (; timer.dueMs <= nowMs; timer.dueMs += timer.everyMs ?? Infinity) due.push({ ...timer });
      this.nextMs = Math.min(this.nextMs, timer.dueMs);
    }
    for (const { id, everyMs, handler } of due.sort((a, b) => a.dueMs - b.dueMs)) {
      if (!this.#timers.has(id)) continue;
      if (everyMs === undefined) this.#timers.delete(id);
      fire(handler);
    }
  }
}
