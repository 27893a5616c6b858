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

interface Export {
  skeleton: string | Uint8Array;
  atlas: string;
  page(name: string, premultiplied: boolean): Promise<TextureSource>;
}

export interface SpineRuntime {
  /** Reads an export, and returns what makes each rig of it. */
  load(files: Export): Promise<() => Rig>;
}

/** The parts of a runtime's Spine class that every series has. */
interface SpineView extends Container {
  skeleton: {
    data: Size & {
      skins: unknown[];
      slots: { name: string }[];
      defaultSkin: unknown;
      findSkin(name: string): unknown;
      findSlot(name: string): unknown;
      findAnimation(name: string): unknown;
    };
    setSkin(skin: unknown): void;
  };
  state: { clearTracks(): void; setAnimation(track: number, name: string, loop: boolean): unknown };
  addSlotObject(slot: string, container: Container): void;
  update(seconds: number): void;
}

interface SpineAtlas {
  pages: { name: string; pma: boolean; setTexture(texture: unknown): void }[];
}

/** The parts of a runtime's module that every series has. */
interface Series<Atlas, Regions, Data, View> {
  SpinePipe: unknown;
  SpineTexture: { from(source: TextureSource): unknown };
  TextureAtlas: new (text: string) => Atlas;
  AtlasAttachmentLoader: new (atlas: Atlas) => Regions;
  SkeletonJson: new (regions: Regions) => { readSkeletonData(text: string): Data };
  SkeletonBinary: new (regions: Regions) => { readSkeletonData(bytes: Uint8Array): Data };
  Spine: new (options: { skeletonData: Data; autoUpdate: boolean }) => View;
}

/** What the series spell differently. */
interface Dialect<View> {
  /** Every series calls its pipe "spine". With names of their own, two can draw in one game. */
  pipe: string;
  resetSlots(view: View): void;
  resetPose(view: View): void;
}

export function loaderOf<Atlas extends SpineAtlas, Regions, Data, View extends SpineView>(
  spine: Series<Atlas, Regions, Data, View>,
  dialect: Dialect<View>,
): SpineRuntime["load"] {
  const type = [ExtensionType.WebGLPipes, ExtensionType.CanvasPipes];
  extensions.add({ type, name: dialect.pipe, ref: spine.SpinePipe });
  return async ({ skeleton, atlas: text, page }) => {
    const atlas = new spine.TextureAtlas(text);
    await Promise.all(atlas.pages.map(async (p) => p.setTexture(spine.SpineTexture.from(await page(p.name, p.pma)))));
    const regions = new spine.AtlasAttachmentLoader(atlas);
    const skeletonData =
      typeof skeleton === "string"
        ? new spine.SkeletonJson(regions).readSkeletonData(skeleton)
        : new spine.SkeletonBinary(regions).readSkeletonData(skeleton);
    return () => rigOf(new spine.Spine({ skeletonData, autoUpdate: false }), dialect);
  };
}

function rigOf<View extends SpineView>(view: View, dialect: Dialect<View>): Rig {
  const { data } = view.skeleton;
  Object.assign(view, { renderPipeId: dialect.pipe });
  return {
    view,
    size: data,
    slots: data.slots.map(({ name }) => name),
    setSkin(name) {
      const skin = (name ? data.findSkin(name) : null) ?? data.defaultSkin ?? data.skins[0];
      if (!skin) return;
      view.skeleton.setSkin(skin);
      dialect.resetSlots(view);
    },
    play(name, loop) {
      view.state.clearTracks();
      dialect.resetPose(view);
      if (name && data.findAnimation(name)) view.state.setAnimation(0, name, loop);
    },
    attach(slot, container) {
      if (data.findSlot(slot)) view.addSlotObject(slot, container);
    },
    advance: (seconds) => view.update(seconds),
  };
}
