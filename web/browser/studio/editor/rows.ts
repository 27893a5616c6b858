// The tree, as a flat list.

import { componentOf, type GameObject } from "../../render/data.ts";
import type { Entry } from "./model.ts";
import type { Workbench } from "./place.ts";

export interface Row {
  key: string;
  depth: number;
  object: Entry["object"];
  /** The row is this slot of the object. */
  slot?: string;
  /** The id of the copy that the object is inside. */
  copy?: string;
  /** Undefined if it holds nothing. */
  open?: boolean;
}

/** No id has a dot. */
export const rowKey = (id: string, slot?: string) => (slot === undefined ? id : `${id}.${slot}`);

/** Groups start open, and copies and Spine objects closed. `toggled` has the keys of those that are the other way. */
export function rowsOf({ session, canvas }: Workbench, toggled: ReadonlySet<string>): Row[] {
  const rows: Row[] = [];
  const add = (object: GameObject, depth: number, copy?: string) => {
    const key = copy ? `${copy}..${object.id}` : object.id;
    const isCopy = object.type === "component";
    const children = (isCopy ? componentOf(session.game, object).root : object).children ?? [];
    const slots = new Set([...Object.keys(object.slots ?? {}), ...(copy ? [] : (canvas.pieces?.slotsOf(key) ?? []))]);
    const startsOpen = !isCopy && (object.type !== "spine" || object.slots !== undefined);
    const shown = depth === 0 ? key === session.scene : startsOpen !== toggled.has(key);
    rows.push({ key, depth, object, copy, open: children.length + slots.size > 0 ? shown : undefined });
    if (!shown) return;
    for (const child of children) add(child, depth + 1, isCopy ? object.id : copy);
    for (const slot of slots) {
      rows.push({ key: rowKey(key, slot), depth: depth + 1, object, slot, copy });
      for (const child of object.slots?.[slot] ?? []) add(child, depth + 2, copy);
    }
  };
  for (const { id } of session.game.scenes) add((session.index.get(id) as Entry).object, 0);
  return rows;
}
