// What each type of object draws, in its own coordinates.

import { Container, Graphics, Rectangle, Sprite, Text, Texture } from "pixi.js";
import type { Shelf } from "./assets.ts";
import type { GameObject, Size } from "./data.ts";
import type { Rig } from "./spine.ts";

/** Around the label of a button that has neither a size nor a texture. */
const padding = { x: 20, y: 10 };
const plainButton = { color: 0x3b5bdb, radius: 8 };
const disabledAlpha = 0.5;
/** A text is one texture, so its pixels are kept within what every graphics card takes. */
const longestTextSide = 4096;
const longestText = 4096;

export interface Content {
  readonly view: Container;
  readonly rig?: Rig;
  /** `previous` is undefined the first time. */
  show(state: GameObject, previous: GameObject | undefined): void;
}

/** Returns undefined for what draws nothing of its own. */
export function contentOf(object: GameObject, shelf: Shelf): Content | undefined {
  switch (object.type) {
    case "sprite":
      return sprite(shelf);
    case "text":
      return text();
    case "button":
      return button(shelf);
    case "spine":
      return skeleton(shelf.rigs.get(object.skeleton?.alias ?? "")?.());
    default:
      return undefined;
  }
}

function sprite(shelf: Shelf): Content {
  const view = new Sprite();
  return {
    view,
    show({ texture, anchor = { x: 0, y: 0 }, size }) {
      view.texture = shelf.textures.get(texture?.alias ?? "") ?? Texture.EMPTY;
      view.anchor.copyFrom(anchor);
      view.setSize(size?.width ?? view.texture.width, size?.height ?? view.texture.height);
    },
  };
}

/** Returns whether anything changed, since drawing text is slow. */
function write(label: Text, state: GameObject, previous: GameObject | undefined): boolean {
  const look = ({ style, size }: GameObject) => JSON.stringify([style, size]);
  const restyled = !previous || look(state) !== look(previous);
  if (!restyled && state.text === previous?.text) return false;
  if (restyled && state.style) {
    const { color: fill, ...font } = state.style;
    label.style = { ...font, fill, wordWrap: state.size !== undefined, wordWrapWidth: state.size?.width ?? 0 };
  }
  label.text = (state.text ?? "").slice(0, longestText);
  const sharpest = longestTextSide / Math.max(label.width, label.height, 1);
  if (sharpest < label.resolution) label.resolution = sharpest;
  return true;
}

function text(): Content {
  const view = new Text({ roundPixels: true });
  return {
    view,
    show(state, previous) {
      write(view, state, previous);
      const { anchor = { x: 0, y: 0 }, size = view, style } = state;
      const slack = (size.width - view.width) * { left: 0, center: 0.5, right: 1 }[style?.align ?? "left"];
      view.position.set(slack - anchor.x * size.width, -anchor.y * size.height);
    },
  };
}

function button(shelf: Shelf): Content {
  const [picture, plate, label] = [new Sprite(), new Graphics(), new Text({ anchor: 0.5, roundPixels: true })];
  const view = new Container({ children: [picture, plate, label], cursor: "pointer" });
  const pressed = (down: boolean) => () => {
    view.tint = down ? 0xcccccc : 0xffffff;
  };
  view.on("pointerdown", pressed(true)).on("pointerup", pressed(false)).on("pointerupoutside", pressed(false));
  return {
    view,
    show(state, previous) {
      write(label, state, previous);
      const texture = shelf.textures.get(state.texture?.alias ?? "");
      const fitted: Size = { width: label.width + 2 * padding.x, height: label.height + 2 * padding.y };
      const { width, height } = state.size ?? texture ?? fitted;
      picture.texture = texture ?? Texture.EMPTY;
      picture.setSize(width, height);
      plate.clear();
      if (!texture) plate.roundRect(0, 0, width, height, plainButton.radius).fill(plainButton.color);
      label.position.set(width / 2, height / 2);
      view.position.set(-(state.anchor?.x ?? 0) * width, -(state.anchor?.y ?? 0) * height);
      view.hitArea = new Rectangle(0, 0, width, height);
      view.alpha = state.enabled ? 1 : disabledAlpha;
      view.eventMode = state.enabled ? "static" : "none";
    },
  };
}

function skeleton(rig: Rig | undefined): Content | undefined {
  if (!rig) return undefined;
  return {
    view: rig.view,
    rig,
    show({ skin, animation, loop = true, plays, size }, previous) {
      const reskinned = !previous || skin !== previous.skin;
      const restarted = !previous || animation !== previous.animation || plays !== previous.plays;
      if (reskinned) rig.setSkin(skin);
      if (restarted) rig.play(animation, loop);
      if (reskinned || restarted) rig.advance(0);
      const { width, height } = rig.size;
      if (size && width > 0 && height > 0) rig.view.scale.set(size.width / width, size.height / height);
    },
  };
}
