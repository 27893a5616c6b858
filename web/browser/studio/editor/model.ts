// A project as docs/projects.md describes it, and the editor's working copy of its game.

import { type GameData, type GameObject, rootOf } from "../../render/data.ts";
import type { Diagnostic } from "../api.ts";

export interface Pinned {
  componentId: string;
  name: string;
  version: number;
  newest: number;
  hasScript: boolean;
}

export interface ProjectSummary {
  id: string;
  name: string;
  revision: number;
  updatedBy: string;
  updatedAt: string;
  liveBuildId?: string;
}

export interface Project extends ProjectSummary {
  canUndo: boolean;
  canRedo: boolean;
  /** The answer to a brief edit has none. */
  data?: GameData;
  components: Pinned[];
  warnings: Diagnostic[] | null;
}

export interface Target {
  parent: string;
  slot?: string;
  index?: number;
}

export type Operation =
  | { op: "set"; id: string; field: string; value?: unknown }
  | { op: "override"; id: string; key: string; value?: unknown }
  | { op: "place"; componentId: string; into: Target; x: number; y: number }
  | { op: "update"; componentId: string; version: number }
  | { op: "add"; object: object; into: Target }
  | { op: "move"; id: string; into: Target }
  | { op: "detach" | "remove" | "addScene"; id: string };

export interface Outcome {
  ids: string[] | null;
  dropped: { id: string; key: string; value: unknown; reason: string }[] | null;
  project: Project;
}

/** An object or a scene, with where it is. */
export interface Entry {
  object: GameObject & { name?: string };
  scene: string;
  parent?: Entry;
  slot?: string;
}

export function indexOf(game: GameData): Map<string, Entry> {
  const index = new Map<string, Entry>();
  const add = (entry: Entry) => {
    const { object, scene } = entry;
    index.set(object.id, entry);
    for (const child of object.children ?? []) add({ object: child, scene, parent: entry });
    for (const [slot, children] of Object.entries(object.slots ?? {})) {
      for (const child of children) add({ object: child, scene, parent: entry, slot });
    }
  };
  for (const scene of game.scenes) add({ object: { ...rootOf(game, scene), ...scene }, scene: scene.id });
  return index;
}

export function siblingsOf({ parent, slot }: Entry): GameObject[] {
  return (slot ? parent?.object.slots?.[slot] : parent?.object.children) ?? [];
}

export function valueAt(holder: unknown, path: string[]): unknown {
  return path.reduce((value, step) => Object(value)[step], holder);
}

/** Returns a copy of a value with one part replaced or, by undefined, removed. */
export function withValue(holder: unknown, [step, ...rest]: string[], value: unknown): unknown {
  if (step === undefined) return value;
  const changed = { ...Object(holder), [step]: withValue(Object(holder)[step], rest, value) };
  if (changed[step] === undefined) delete changed[step];
  return changed;
}

/** Makes in the working copy the change that the server will make, if that takes none of its rules. */
export function foresee(index: Map<string, Entry>, operation: Operation): boolean {
  if (operation.op !== "set" && operation.op !== "override") return false;
  const entry = index.get(operation.id);
  const [field = "", ...path] = operation.op === "set" ? operation.field.split(".") : ["overrides", operation.key];
  if (!entry?.parent || field === "id") return false;
  Object.assign(entry.object, { [field]: withValue(valueAt(entry.object, [field]), path, operation.value) });
  return true;
}
