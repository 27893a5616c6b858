// What happens in a game, in the shapes of script/trace.go.

import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import type { ComponentData } from "../render/data.ts";
import { maxMemory } from "./budget.ts";
import type { Failure } from "./host.ts";

export interface TracedEvent {
  frame: number;
  /** The sender. An event from the game has none. */
  copy?: string;
  name: string;
  payload?: unknown;
}

export interface TracedAction {
  frame: number;
  copy?: string;
  name: string;
  params?: unknown;
  targets?: string[];
}

export interface TracedError {
  frame: number;
  component: string;
  copy?: string;
  kind: Failure["kind"];
  message: string;
  file: string;
  line: number;
  column: number;
}

export interface Listener {
  event?(event: TracedEvent): void;
  action?(action: TracedAction): void;
  error?(error: TracedError, version: number): void;
}

/** Places a failure in the author's source. */
export function errorOf(failure: Failure, { name, script }: ComponentData, frame: number): TracedError {
  const map = script?.sourceMap ? new TraceMap(script.sourceMap) : undefined;
  const place = failure.positions
    .filter(({ line, column }) => line > 0 && column > 0)
    .map(({ line, column }) => map && originalPositionFor(map, { line, column: column - 1 }))
    .find((found) => found?.line);
  const outOfMemory = `out of memory: the copies of a component share ${maxMemory >> 20} MiB`;
  return {
    frame,
    component: name,
    copy: failure.copy || undefined,
    kind: failure.kind,
    message: failure.kind === "out-of-memory" ? outOfMemory : failure.message,
    file: script?.file ?? "",
    line: place?.line ?? 1,
    column: (place?.column ?? 0) + 1,
  };
}

/** Posts each place's first error, as game.ErrorReport. As plain text it needs no permission from another origin. */
export function reporter(url: string): Listener {
  const reported = new Set<string>();
  return {
    error(error, version) {
      const place = JSON.stringify([error.component, version, error.line]);
      if (reported.has(place)) return;
      reported.add(place);
      const body = JSON.stringify({ ...error, version });
      fetch(url, { method: "POST", body, mode: "no-cors", credentials: "omit", keepalive: true }).catch(() => {
        reported.delete(place);
      });
    },
  };
}
