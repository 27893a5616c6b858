// What the renderer needs of a Spine runtime. Each series is a module of its own, so a game carries only those it uses.

import { type Container, ExtensionType, extensions, type TextureSource } from "pixi.js";
import type { Size } from "./data.ts";

/** One skeleton on the stage. */
export interface Rig {
  readonly view: Container;
  /** That of the setup pose, as the editor exported it. */
  readonly size: Size;
  readonly slots: string[];
  /** Without a name, or with one that the skeleton lacks, it shows the default skin, or else the first. */
  setSkin(name: string | undefined): void;
  /** Without a name, or with one that the skeleton lacks, it stands in its setup pose. */
  play(name: string | undefined, loop: boolean): void;
  /** Has a container follow a slot. */
  attach(slot: string, container: Container): void;
  advance(seconds: number): void;
}

export interface Export {
  skeleton: string | Uint8Array;
  atlas: string;
  page(name: string, premultiplied: boolean): Promise<TextureSource>;
}

export interface SpineRuntime {
  /** Reads an export, and returns what makes each rig of it. */
  load(files: Export): Promise<() => Rig>;
}

/** The parts of a runtime's Spine class that every series has. */
interface SpineView<Skin> extends Container {
  skeleton: {
    data: Size & {
      skins: Skin[];
      slots: { name: string }[];
      defaultSkin: Skin | null;
      findSkin(name: string): Skin | null;
      findSlot(name: string): unknown;
      findAnimation(name: string): unknown;
    };
  };
  state: { clearTracks(): void; setAnimation(track: number, name: string, loop: boolean): unknown };
  addSlotObject(slot: string, container: Container): void;
  update(seconds: number): void;
}

/** What the series spell differently. */
interface Dialect<Skin> {
  pipe: string;
  wear(skin: Skin): void;
  resetPose(): void;
}

/** Every series calls its pipe "spine". With names of their own, two can draw in one game. */
export function registerPipe(name: string, pipe: unknown): void {
  extensions.add({ type: [ExtensionType.WebGLPipes, ExtensionType.CanvasPipes], name, ref: pipe });
}

export function rigOf<Skin>(view: SpineView<Skin>, dialect: Dialect<Skin>): Rig {
  const { data } = view.skeleton;
  Object.assign(view, { renderPipeId: dialect.pipe });
  return {
    view,
    size: data,
    slots: data.slots.map(({ name }) => name),
    setSkin(name) {
      const skin = (name ? data.findSkin(name) : null) ?? data.defaultSkin ?? data.skins[0];
      if (skin) dialect.wear(skin);
    },
    play(name, loop) {
      view.state.clearTracks();
      dialect.resetPose();
      if (name && data.findAnimation(name)) view.state.setAnimation(0, name, loop);
    },
    attach(slot, container) {
      if (data.findSlot(slot)) view.addSlotObject(slot, container);
    },
    advance: (seconds) => view.update(seconds),
  };
}
