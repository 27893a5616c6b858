// What a host and the runtime say to each other, as JSON. script/protocol.go is the Go side.

import type { Transform } from "./api.ts";

/** An object with its defaults filled, and without its children. */
export interface ObjectState {
  id: string;
  type: "container" | "sprite" | "spine" | "text" | "button";
  visible: boolean;
  alpha: number;
  transform: Transform;
  texture?: { alias: string };
  text?: string;
  skeleton?: { alias: string };
  skin?: string;
  animation?: string;
  loop?: boolean;
  /** Counts the calls of playAnimation, so that a player can tell when to start again. */
  plays?: number;
  enabled?: boolean;
  onClick?: { action?: string; params?: unknown; event?: string; payload?: unknown; targets?: string[] };
}

/** The names in a skeleton. They are unknown for a binary export. */
export interface SkeletonNames {
  animations?: string[];
  skins?: string[];
}

export interface Component {
  objects: ObjectState[];
  /** The aliases of the images. */
  textures: string[];
  /** By the alias of each skeleton. */
  skeletons: Record<string, SkeletonNames>;
  /** The keys of the exposed fields. */
  exposed: string[];
}

export interface NewCopy {
  id: string;
  /** The exposed fields that this copy changes. */
  overrides?: Record<string, unknown>;
}

export interface GameEvent {
  name: string;
  /** JSON text, which each receiver parses for itself. */
  payload?: string;
  /** The names of the events that led to this one within the frame. */
  causes?: readonly string[];
}

export type Command =
  | { do: "load"; component: Component; seed: string }
  | { do: "create"; copies: NewCopy[] }
  | { do: "update"; dtMs: number }
  | { do: "deliver"; events: GameEvent[] }
  | { do: "click"; copy: string; object: string }
  | { do: "show"; copy: string; object: string; visible: boolean | "toggle" }
  | { do: "destroy"; ids: string[] }
  | { do: "collect"; poses?: true };

type FaultKind = "exception" | "endless-loop" | "event-storm" | "recursion" | "out-of-memory";

export interface Position {
  line: number;
  column: number;
}

/** What stopped a copy. */
export interface Fault {
  copy: string;
  kind: FaultKind;
  message: string;
  /** Places in the compiled script, innermost first. The first that the source map knows is the one to show. */
  positions: Position[];
}

/** Where an object of a copy is, and whether it shows. Most frames change no more, and this is far quicker to send. */
export type Pose = [
  copy: string,
  object: string,
  visible: boolean,
  alpha: number,
  x: number,
  y: number,
  rotationDeg: number,
  scaleX: number,
  scaleY: number,
];

export interface Reply {
  events?: (GameEvent & { copy: string })[];
  actions?: { copy: string; name: string; params?: string; targets?: string[] }[];
  faults?: Fault[];
  /** For "collect" and "destroy": the objects, by id, that changed since the last one. */
  changed?: { copy: string; objects: Record<string, ObjectState> }[];
  /** For a "collect" that takes poses: those of the objects in which nothing else changed. */
  poses?: Pose[];
}
