// Dragging on the stage. A drag shows as it goes, and is saved as one edit when it ends.

import type { PointData } from "pixi.js";
import type { StageCanvas } from "./canvas.ts";
import type { Operation } from "./model.ts";
import type { Session } from "./session.ts";

export type Tool = "position" | "rotationDeg" | "scale";

/** How far, in pixels, a press may slip and still be a click. */
const slip = 3;
const snapDegrees = 15;

export const rounded = (value: number, places = 0) => Number(value.toFixed(places));

/** Calls back for each move until the pointer is let go, or Escape cancels. */
export function track(move: (event: PointerEvent) => void, end: (cancelled: boolean) => void = () => {}): void {
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  const finish = (cancelled: boolean) => {
    listening.abort();
    end(cancelled);
  };
  const key = (event: KeyboardEvent) => {
    event.stopPropagation();
    if (event.key === "Escape") finish(true);
  };
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", () => finish(false), options);
  addEventListener("pointercancel", () => finish(true), options);
  addEventListener("keydown", key, options);
}

export function dragSelection(session: Session, canvas: StageCanvas, tool: Tool, start: PointerEvent): void {
  const id = session.selected;
  const [frame, before] = [canvas.pieces?.frameOf(id), session.index.get(id)?.object.transform];
  if (!frame || !before) return;
  const inParent = (event: PointerEvent) =>
    frame.parent.applyInverse(canvas.camera.applyInverse(canvas.pointOf(event)));
  const [from, pivot] = [inParent(start), frame.parent.applyInverse(frame.matrix.apply({ x: 0, y: 0 }))];
  const angle = ({ x, y }: PointData) => (Math.atan2(y - pivot.y, x - pivot.x) * 180) / Math.PI;
  const reach = ({ x, y }: PointData) => Math.max(Math.hypot(x - pivot.x, y - pivot.y), 1);
  const tools: Record<Tool, (to: PointData, constrained: boolean) => unknown> = {
    position(to, constrained) {
      const [x, y] = [to.x - from.x, to.y - from.y];
      const along = (own: number, other: number) => (constrained && Math.abs(own) < Math.abs(other) ? 0 : own);
      return { x: rounded(before.position.x + along(x, y)), y: rounded(before.position.y + along(y, x)) };
    },
    rotationDeg(to, constrained) {
      const step = constrained ? snapDegrees : 1;
      return (Math.round((before.rotationDeg + angle(to) - angle(from)) / step) * step) % 360;
    },
    scale(to) {
      const factor = reach(to) / reach(from);
      return { x: rounded(before.scale.x * factor, 3), y: rounded(before.scale.y * factor, 3) };
    },
  };
  let last: Operation | undefined;
  const show = (value: unknown) => {
    last = { op: "set", id, field: `transform.${tool}`, value };
    session.show(last);
    session.notify();
  };
  track(
    (event) => {
      const moved = last || Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > slip;
      if (moved) show(tools[tool](inParent(event), event.shiftKey));
    },
    (cancelled) => last && (cancelled ? show(before[tool]) : session.edit(last)),
  );
}
