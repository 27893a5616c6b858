// A game as Go hands it over, with defaults filled. game/data.go is the other side.

import type { ObjectState, SkeletonNames } from "../../sandbox/protocol.ts";

export interface Size {
  width: number;
  height: number;
}

interface TextStyle {
  fontFamily: string;
  fontSize: number;
  fontWeight: "normal" | "bold";
  color: string;
  align: "left" | "center" | "right";
}

export interface GameObject extends Omit<ObjectState, "type"> {
  type: ObjectState["type"] | "component";
  size?: Size;
  align?: string;
  anchor?: { x: number; y: number };
  style?: TextStyle;
  children?: GameObject[];
  slots?: Record<string, GameObject[]>;
  component?: string;
  version?: number;
  overrides?: Record<string, unknown>;
}

export interface SkeletonData extends SkeletonNames {
  series: string;
  binary: boolean;
  /** These, and the pages' images, are URLs relative to the game. */
  skeleton: string;
  atlas: string;
  pages: Record<string, string>;
}

/** By alias. */
export interface AssetData {
  textures: Record<string, string>;
  skeletons: Record<string, SkeletonData>;
}

interface ScriptData {
  file: string;
  code: string;
  sourceMap: string;
}

export interface ComponentData {
  name: string;
  version: number;
  root: GameObject;
  exposed: string[];
  assets: AssetData;
  script?: ScriptData;
}

export type Step =
  | { do: "emit"; event: string; payload?: unknown }
  | { do: "show" | "hide" | "toggle"; targets?: string[] }
  | { do: "goTo"; scene: string };

export interface SceneData {
  id: string;
  children?: GameObject[];
}

export interface GameData {
  name: string;
  size: Size;
  background: string;
  scenes: SceneData[];
  actions: Record<string, Step[]>;
  assets: AssetData;
  components: ComponentData[];
  reportUrl?: string;
}

/** Returns an object and all that are within it, each before its own. What is inside a copy is its component's. */
export function objectsOf(object: GameObject): GameObject[] {
  return [object, ...[object.children ?? [], ...Object.values(object.slots ?? {})].flat().flatMap(objectsOf)];
}

/** Returns a scene as a container that fills the stage. */
export function rootOf(game: GameData, { id, children }: SceneData): GameObject {
  const transform = { position: { x: 0, y: 0 }, rotationDeg: 0, scale: { x: 1, y: 1 } };
  return { type: "container", id, visible: true, alpha: 1, transform, size: game.size, children };
}

export function componentOf(game: GameData, copy: GameObject): ComponentData {
  const found = game.components.find(({ name, version }) => name === copy.component && version === copy.version);
  if (!found) throw new Error(`the game lacks ${copy.component} v${copy.version}`);
  return found;
}
