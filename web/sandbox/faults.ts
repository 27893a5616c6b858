// Turns what a script threw into a message and a position.

import type { Fault, Position } from "./protocol.ts";

/** The host must evaluate a compiled script under this file name. */
const scriptFrame = /[ (]script\.js:(\d+):(\d+)\)?$/gm;

const longestMessage = 1000;
const longestStack = 2000;

export type Cause = Omit<Fault, "copy">;

/** `mark` gives the position if what was thrown has none. */
export function explain(thrown: unknown, mark: Position = { line: 0, column: 0 }): Cause {
  const positions = [{ ...mark }];
  try {
    if (!(thrown instanceof Error)) {
      const message = `threw ${JSON.stringify(thrown) ?? String(thrown)}`;
      return { kind: "exception", message: message.slice(0, longestMessage), positions };
    }
    const frames = [...String(thrown.stack).slice(0, longestStack).matchAll(scriptFrame)];
    positions.unshift(...frames.map((frame) => ({ line: Number(frame[1]) | 0, column: Number(frame[2]) | 0 })));
    if (thrown.name === "InternalError" && thrown.message === "stack overflow") {
      return { kind: "recursion", message: "too much recursion", positions };
    }
    return { kind: "exception", message: `${thrown.name}: ${thrown.message}`.slice(0, longestMessage), positions };
  } catch {
    return { kind: "exception", message: "threw a value that cannot be shown", positions };
  }
}
