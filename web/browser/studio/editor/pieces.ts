// A scene as pieces that are built and drawn apart, so that changing one costs the same in a scene of any size.

import { Bounds, Matrix, type PointData } from "pixi.js";
import type { Assets } from "../../render/assets.ts";
import { type GameData, type GameObject, objectsOf } from "../../render/data.ts";
import { gameOwner, SceneView } from "../../render/scene.ts";
import type { Entry } from "./model.ts";

interface Piece {
  entry: Entry;
  /** What it was built from. */
  source: string;
  scene: SceneView;
  /** In the game's coordinates. */
  box: Bounds;
}

/** Where an object is: its own box, and the matrices from it and from its parent to the game. */
interface Frame {
  box: Bounds;
  matrix: Matrix;
  parent: Matrix;
}

/** A group is one piece only if the place of a child depends on the others. */
function isDivisible({ type, size, children = [] }: GameObject): boolean {
  return type === "container" && children.length > 0 && (size !== undefined || !children.some(({ align }) => align));
}

/** Returns an object within the groups that hold it, without their other children. */
function alone({ object, parent }: Entry): GameObject {
  let wrapped = object;
  for (let group = parent; group?.parent; group = group.parent) wrapped = { ...group.object, children: [wrapped] };
  return wrapped;
}

export class Pieces {
  /** In the order of drawing. */
  all: Piece[] = [];
  readonly #game: GameData;
  readonly #assets: Assets;
  /** For each object, the pieces that it is in or that are in it. */
  #byId = new Map<string, Piece[]>();

  constructor(game: GameData, assets: Assets) {
    this.#game = game;
    this.#assets = assets;
  }

  /** Shows a scene, and keeps the pieces that are as they were. */
  arrange(index: Map<string, Entry>, scene: string): void {
    const old = new Map(this.all.map((piece) => [piece.source, piece]));
    this.all = [];
    this.#byId = new Map();
    const visit = ({ id }: GameObject) => {
      const entry = index.get(id) as Entry;
      if (isDivisible(entry.object)) return entry.object.children?.forEach(visit);
      const source = JSON.stringify(alone(entry));
      const piece = { ...(old.get(source) ?? this.#build(entry)), entry };
      old.delete(source);
      this.all.push(piece);
      for (const object of objectsOf(entry.object)) this.#byId.set(object.id, [piece]);
      for (let group = entry.parent; group?.parent; group = group.parent) {
        if (!this.#byId.get(group.object.id)?.push(piece)) this.#byId.set(group.object.id, [piece]);
      }
    };
    index.get(scene)?.object.children?.forEach(visit);
    for (const piece of old.values()) piece.scene.destroy();
  }

  destroy(): void {
    for (const piece of this.all) piece.scene.destroy();
  }

  /** Shows an object's new state, and returns the area that has to be drawn again. */
  update(object: GameObject, onlyMoved: boolean): Bounds {
    const area = new Bounds();
    for (const piece of this.#byId.get(object.id) ?? []) {
      area.addBounds(piece.box);
      const moves = onlyMoved && (piece.entry.object === object || isDivisible(object));
      if (moves) {
        piece.scene.node(gameOwner, object.id)?.show(object);
        Object.assign(piece, { source: JSON.stringify(alone(piece.entry)), box: boxOf(piece.scene) });
      } else {
        piece.scene.destroy();
        Object.assign(piece, this.#build(piece.entry));
      }
      area.addBounds(piece.box);
    }
    return area;
  }

  frameOf(id: string): Frame | undefined {
    const views = (this.#byId.get(id) ?? []).flatMap((piece) => piece.scene.node(gameOwner, id)?.view ?? []);
    const [first] = views;
    if (!first?.parent) return undefined;
    const box = new Bounds();
    for (const view of views) box.addBounds(view.getLocalBounds());
    return {
      box,
      matrix: first.getGlobalTransform(new Matrix()),
      parent: first.parent.getGlobalTransform(new Matrix()),
    };
  }

  /** Returns the matrix from a group, or from a slot of a Spine object, to the game. */
  spaceOf(id: string, slot: string | undefined): Matrix {
    const held = this.#node(id)?.state.slots?.[slot ?? ""]?.[0];
    return (held ? this.frameOf(held.id)?.parent : this.frameOf(id)?.matrix) ?? new Matrix();
  }

  slotsOf(id: string): string[] {
    return this.#node(id)?.content?.rig?.slots ?? [];
  }

  contains(id: string, point: PointData): boolean {
    const frame = this.frameOf(id);
    const local = frame?.matrix.applyInverse(point);
    return Boolean(local && frame?.box.containsPoint(local.x, local.y));
  }

  /** Returns the id of the topmost visible object at a point. */
  pick(point: PointData): string | undefined {
    for (const { box, entry, scene } of this.all.toReversed()) {
      if (!box.containsPoint(point.x, point.y)) continue;
      const hit = ({ id, type }: GameObject) =>
        type !== "container" && scene.shows(gameOwner, id) && this.contains(id, point);
      const found = objectsOf(entry.object).findLast(hit);
      if (found) return found.id;
    }
    return undefined;
  }

  #node(id: string) {
    return this.#byId.get(id)?.[0]?.scene.node(gameOwner, id);
  }

  #build(entry: Entry): Piece {
    const object = alone(entry);
    const scene = new SceneView(this.#game, { id: entry.scene, children: [object] }, this.#assets);
    scene.advance(0);
    return { entry, source: JSON.stringify(object), scene, box: boxOf(scene) };
  }
}

const boxOf = (scene: SceneView) => scene.view.getLocalBounds().clone();
