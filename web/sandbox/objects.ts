// The handles that ctx.objects returns. Their state is private, so a script changes it only through them.

import type { ButtonObject, Point, SpineObject, Transform, TransformChange } from "./api.ts";
import { boundedText, finite, maxTextLength, oneOf, refuse } from "./arguments.ts";
import type { Component, ObjectState } from "./protocol.ts";

/** One object of one copy. */
export interface Placed {
  readonly state: ObjectState;
  /** Whether the host has yet to collect the state. */
  changed: boolean;
  /** The same, for only what a Pose holds. */
  posed: boolean;
}

export class ObjectHandle implements ButtonObject<string>, SpineObject<string, string> {
  readonly #placed: Placed;
  readonly #component: Component;

  constructor(placed: Placed, component: Component) {
    this.#placed = placed;
    this.#component = component;
  }

  getTransform(): Transform {
    const { position, rotationDeg, scale } = this.#placed.state.transform;
    return { position: { x: position.x, y: position.y }, rotationDeg, scale: { x: scale.x, y: scale.y } };
  }

  // Scripts call this every frame, so the usual case makes no further call. Only a finite x has x - x === 0.
  setTransform({ position, rotationDeg, scale }: TransformChange): void {
    const placed = this.#placed;
    const transform = placed.state.transform;
    placed.posed = true;
    if (position !== undefined) {
      const to = transform.position;
      const { x = to.x, y = to.y } = typeof position === "object" ? position : notPoint("position", position);
      to.x = typeof x === "number" && x - x === 0 ? x : finite("position.x", x);
      to.y = typeof y === "number" && y - y === 0 ? y : finite("position.y", y);
    }
    if (scale !== undefined) {
      const to = transform.scale;
      const { x = to.x, y = to.y } = typeof scale === "object" ? scale : notPoint("scale", scale);
      to.x = typeof x === "number" && x - x === 0 ? x : finite("scale.x", x);
      to.y = typeof y === "number" && y - y === 0 ? y : finite("scale.y", y);
    }
    if (rotationDeg === undefined) return;
    const usable = typeof rotationDeg === "number" && rotationDeg - rotationDeg === 0;
    transform.rotationDeg = usable ? rotationDeg : finite("rotationDeg", rotationDeg);
  }

  setVisible(visible: boolean): void {
    const placed = this.#placed;
    placed.state.visible = !!visible;
    placed.posed = true;
  }

  setAlpha(alpha: number): void {
    const placed = this.#placed;
    const inRange = typeof alpha === "number" && alpha >= 0 && alpha <= 1;
    placed.state.alpha = inRange ? alpha : Math.min(Math.max(finite("alpha", alpha), 0), 1);
    placed.posed = true;
  }

  setTexture(alias: string): void {
    const state = this.#change("setTexture", "sprite", "button");
    state.texture = { alias: oneOf("a texture", alias, this.#component.textures) };
  }

  setText(text: string): void {
    const state = this.#change("setText", "text", "button");
    state.text = typeof text === "string" && text.length <= maxTextLength ? text : boundedText("the text", `${text}`);
  }

  playAnimation(name: string, loop = false): void {
    const state = this.#change("playAnimation", "spine");
    state.animation = oneOf("an animation", name, this.#skeleton()?.animations);
    state.loop = !!loop;
    state.plays = (state.plays ?? 0) + 1;
  }

  setSkin(name: string): void {
    this.#change("setSkin", "spine").skin = oneOf("a skin", name, this.#skeleton()?.skins);
  }

  #skeleton() {
    return this.#component.skeletons[this.#placed.state.skeleton?.alias ?? ""];
  }

  #change(method: string, type: ObjectState["type"], otherType = type): ObjectState {
    const placed = this.#placed;
    const state = placed.state;
    if (state.type !== type && state.type !== otherType) {
      throw new TypeError(`${JSON.stringify(state.id)} is a ${state.type} object, which has no ${method}`);
    }
    placed.changed = true;
    return state;
  }
}

function notPoint(what: string, value: unknown): Point {
  return refuse(what, "an object with x and y", value);
}
