// Where new things go.

import type { PointData } from "pixi.js";
import type { StageCanvas } from "./canvas.ts";
import { rounded } from "./gesture.ts";
import type { Target } from "./model.ts";
import type { Session } from "./session.ts";

/** What every part of the editor is given. */
export interface Workbench {
  session: Session;
  canvas: StageCanvas;
}

/** The type under which a card of the Assets panel is dragged. */
export const componentType = "application/x-tenon-component";

/** Returns the selected group or Spine slot, or else the scene, with a point of the game in its coordinates. */
export function landing({ session, canvas }: Workbench, point?: PointData): { into: Target; x: number; y: number } {
  const { selected, slot, scene, index, game } = session;
  const holds = slot !== undefined || index.get(selected)?.object.type === "container";
  const into = holds ? { parent: selected, slot } : { parent: scene };
  if (!point && into.parent !== scene) return { into, x: 0, y: 0 };
  const at = point ?? { x: game.size.width / 2, y: game.size.height / 2 };
  const { x, y } = canvas.pieces?.spaceOf(into.parent, into.slot).applyInverse(at) ?? at;
  return { into, x: rounded(x) || 0, y: rounded(y) || 0 };
}

export function place(bench: Workbench, componentId: string, point?: PointData): void {
  bench.session.edit({ op: "place", componentId, ...landing(bench, point) });
}
