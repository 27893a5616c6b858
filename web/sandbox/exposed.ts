// Exposed fields. A key is an object's id, then the path to a field: "glow.visible", "label.style.color".

import { clone } from "./arguments.ts";
import type { Placed } from "./objects.ts";

type Objects = ReadonlyMap<string, Pick<Placed, "state">>;

/** Puts a copy's own values into its objects. */
export function applyOverrides(objects: Objects, overrides: Record<string, unknown>): void {
  for (const [key, value] of Object.entries(overrides)) {
    const [id = "", ...path] = key.split(".");
    const field = path.pop() ?? "";
    let holder = Object(objects.get(id)?.state);
    for (const step of path) {
      holder[step] ??= {};
      holder = holder[step];
    }
    holder[field] = value;
  }
}

/** Returns ctx.props. */
export function readProps(objects: Objects, keys: readonly string[]): Record<string, unknown> {
  const props: Record<string, unknown> = {};
  for (const key of keys) {
    const [id = "", ...path] = key.split(".");
    const value = path.reduce<unknown>((holder, step) => Object(holder)[step], objects.get(id)?.state);
    props[key] = typeof value === "object" ? clone(value) : value;
  }
  return props;
}
