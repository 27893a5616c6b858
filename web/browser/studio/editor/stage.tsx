// The stage: the picture, the selection's handles, and what the pointer and the keys do there.

import { useLayoutEffect, useRef } from "preact/hooks";
import { useWindowEvent } from "../ui/hooks.ts";
import { Button } from "../ui/parts.tsx";
import { dragSelection, type Tool, track } from "./gesture.ts";
import type { Operation } from "./model.ts";
import { componentType, place, type Workbench } from "./place.ts";

const handle = { size: 8, stalk: 24, leastApart: 24 };
const zoomStep = 1.25;
/** How far the wheel turns to zoom by a factor of e. */
const wheelPerZoom = 300;
const bigNudge = 10;
const arrows: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

function Handles({ session, canvas }: Workbench) {
  const frame = session.slot === undefined && canvas.pieces?.frameOf(session.selected);
  if (!frame) return null;
  const at = (x: number, y: number) => canvas.camera.apply(frame.matrix.apply({ x, y }));
  // The handles of a small object stand off, so that it can still be dragged.
  const { a, b, c, d } = frame.matrix;
  const margin = (side: number, scale: number) =>
    Math.max(handle.leastApart / (scale * canvas.camera.a || 1) - side, 0) / 2;
  const { left, right, top, bottom } = frame.box
    .clone()
    .pad(margin(frame.box.width, Math.hypot(a, b)), margin(frame.box.height, Math.hypot(c, d)));
  const corners = [at(left, top), at(right, top), at(right, bottom), at(left, bottom)];
  const [edge, above, origin] = [at((left + right) / 2, top), at((left + right) / 2, top - 1), at(0, 0)];
  const stretch = handle.stalk / (Math.hypot(above.x - edge.x, above.y - edge.y) || 1);
  const knob = { x: edge.x + (above.x - edge.x) * stretch, y: edge.y + (above.y - edge.y) * stretch };
  const half = handle.size / 2;
  return (
    <svg class="handles" aria-hidden="true">
      <polygon points={corners.map(({ x, y }) => `${x},${y}`).join(" ")} />
      <path
        d={`M${edge.x},${edge.y}L${knob.x},${knob.y}M${origin.x - half},${origin.y}h${handle.size}m${-half},${-half}v${handle.size}`}
      />
      <circle data-tool="rotationDeg" cx={knob.x} cy={knob.y} r={half + 1} />
      {corners.map(({ x, y }, i) => (
        <rect key={i} data-tool="scale" x={x - half} y={y - half} width={handle.size} height={handle.size} />
      ))}
    </svg>
  );
}

function press({ session, canvas }: Workbench, event: PointerEvent, panning: boolean): void {
  // This commits what is being typed, before the selection changes under it.
  (event.currentTarget as HTMLElement).focus();
  const tool = (event.target as SVGElement).dataset.tool as Tool | undefined;
  const point = canvas.camera.applyInverse(canvas.pointOf(event));
  if (event.button === 0 && !panning) {
    const hit = canvas.pieces?.pick(point);
    let holder = session.index.get(hit ?? "");
    while (holder && holder.object.id !== session.selected) holder = holder.parent;
    // A selected group is dragged by anything in it.
    if (!tool && (!holder?.parent || event.ctrlKey || event.metaKey)) session.select(hit ?? "");
    if (tool || hit) return void dragSelection(session, canvas, tool ?? "position", event);
  }
  let last = event;
  track((next) => {
    canvas.pan(next.clientX - last.clientX, next.clientY - last.clientY);
    last = next;
  });
}

/** Shows a move by an arrow key, and returns it to be saved when the key is let go. */
function nudge({ session, canvas }: Workbench, event: KeyboardEvent): Operation | undefined {
  const [arrow, entry] = [arrows[event.key], session.index.get(session.selected)];
  if (!arrow) return undefined;
  event.preventDefault();
  const [x, y] = arrow.map((unit) => unit * (event.shiftKey ? bigNudge : 1)) as [number, number];
  if (!entry?.parent) return void canvas.pan(-x * bigNudge, -y * bigNudge);
  const { position } = entry.object.transform;
  const value = { x: position.x + x, y: position.y + y };
  const move: Operation = { op: "set", id: session.selected, field: "transform.position", value };
  session.show(move);
  session.notify();
  return move;
}

function Zoom({ canvas }: Workbench) {
  return (
    <div class="zoom row">
      <Button kind="quiet" label="Zoom out" onClick={() => canvas.zoom(1 / zoomStep)}>
        −
      </Button>
      <span>{Math.round(canvas.camera.a * 100)}%</span>
      <Button kind="quiet" label="Zoom in" onClick={() => canvas.zoom(zoomStep)}>
        +
      </Button>
      <Button kind="quiet" onClick={() => canvas.fit()}>
        Fit
      </Button>
    </div>
  );
}

export function Stage(bench: Workbench) {
  const { session, canvas } = bench;
  const surface = useRef<HTMLDivElement>(null);
  const spaceHeld = useRef(false);
  useWindowEvent<KeyboardEvent>("keydown", ({ code }) => (spaceHeld.current ||= code === "Space"));
  useWindowEvent("keyup", () => (spaceHeld.current = false));
  useLayoutEffect(() => {
    const element = surface.current as HTMLDivElement;
    element.append(canvas.element);
    const observer = new ResizeObserver(() => canvas.resize(element.clientWidth, element.clientHeight));
    observer.observe(element);
    return () => observer.disconnect();
  }, [canvas]);
  const nudged = useRef<Operation | undefined>(undefined);
  const settle = () => {
    if (nudged.current) session.edit(nudged.current);
    nudged.current = undefined;
  };
  const wheel = (event: WheelEvent) => {
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) canvas.zoom(Math.exp(-event.deltaY / wheelPerZoom), canvas.pointOf(event));
    else canvas.pan(-event.deltaX, -event.deltaY);
  };
  const drop = (event: DragEvent) => {
    event.preventDefault();
    const id = event.dataTransfer?.getData(componentType);
    if (id) place(bench, id, canvas.camera.applyInverse(canvas.pointOf(event)));
  };
  return (
    <div class="stage">
      <div
        ref={surface}
        class="surface"
        role="application"
        aria-label="Stage. The arrow keys move the selection."
        // biome-ignore lint/a11y/noNoninteractiveTabindex: an application takes the keys.
        tabIndex={0}
        onPointerDown={(event) => press(bench, event, spaceHeld.current)}
        onKeyDown={(event) => (nudged.current = nudge(bench, event) ?? nudged.current)}
        onKeyUp={settle}
        onBlur={settle}
        onWheel={wheel}
        onDragOver={(event) => event.preventDefault()}
        onDrop={drop}
      >
        <Handles {...bench} />
      </div>
      {!session.index.get(session.scene)?.object.children?.length && (
        <p class="hint">This scene is empty. Drag a component here from Assets, or choose + Add.</p>
      )}
      <Zoom {...bench} />
    </div>
  );
}
