// Loads images and skeletons. PixiJS's own loader needs blob: and data: URLs, which the page's policy forbids.

import { ImageSource, Texture } from "pixi.js";
import type { AssetData, GameData, SkeletonData } from "./data.ts";
import type { Rig, SpineRuntime } from "./spine.ts";

/** The assets of one component, or the game's own, by alias. */
export interface Shelf {
  textures: Map<string, Texture>;
  rigs: Map<string, () => Rig>;
}

interface Locations {
  /** What the URLs in the game's data are relative to. */
  game: URL;
  /** Returns the runtime for a series of Spine, or undefined if there is none. */
  spine(series: string): Promise<SpineRuntime | undefined>;
}

export async function download(url: URL, cache: RequestCache = "default"): Promise<Response> {
  const response = await fetch(url, { cache });
  if (!response.ok) throw new Error(`${url.pathname} could not be loaded (${response.status})`);
  return response;
}

/** Loads each file once. Load a game before making its renderer, which must know of the Spine runtimes. */
export class Assets {
  readonly #locations: Locations;
  readonly #images = new Map<string, Promise<ImageSource>>();
  readonly #shelves = new WeakMap<AssetData, Shelf>();

  constructor(locations: Locations) {
    this.#locations = locations;
  }

  async load(game: GameData): Promise<void> {
    await Promise.all([game, ...game.components].map(({ assets }) => this.#loadShelf(assets)));
  }

  shelf(data: AssetData): Shelf {
    return this.#shelves.get(data) ?? { textures: new Map(), rigs: new Map() };
  }

  async #loadShelf(data: AssetData): Promise<void> {
    const shelf = this.shelf(data);
    const textures = Object.entries(data.textures).map(async ([alias, url]) => {
      shelf.textures.set(alias, new Texture({ source: await this.#image(url, false) }));
    });
    const rigs = Object.entries(data.skeletons).map(async ([alias, skeleton]) => {
      // One export that cannot be drawn must not take the game with it.
      try {
        shelf.rigs.set(alias, await this.#loadSkeleton(skeleton));
      } catch (error) {
        console.error(`The skeleton "${alias}" is not drawn: ${error}`);
      }
    });
    await Promise.all([...textures, ...rigs]);
    this.#shelves.set(data, shelf);
  }

  async #loadSkeleton(data: SkeletonData): Promise<() => Rig> {
    const get = (url: string) => download(new URL(url, this.#locations.game));
    const [runtime, skeleton, atlas] = await Promise.all([
      this.#locations.spine(data.series),
      get(data.skeleton),
      get(data.atlas),
    ]);
    if (!runtime) throw new Error(`there is no runtime for Spine ${data.series}`);
    return runtime.load({
      skeleton: data.binary ? new Uint8Array(await skeleton.arrayBuffer()) : await skeleton.text(),
      atlas: await atlas.text(),
      page: (name, premultiplied) => this.#image(data.pages[name] ?? name, premultiplied),
    });
  }

  #image(url: string, premultiplied: boolean): Promise<ImageSource> {
    const key = `${premultiplied} ${url}`;
    const image = this.#images.get(key) ?? decode(new URL(url, this.#locations.game), premultiplied);
    this.#images.set(key, image);
    return image;
  }
}

async function decode(url: URL, premultiplied: boolean): Promise<ImageSource> {
  const file = await (await download(url)).blob();
  const resource = await createImageBitmap(file, { premultiplyAlpha: premultiplied ? "none" : "premultiply" });
  return new ImageSource({
    resource,
    alphaMode: premultiplied ? "premultiplied-alpha" : "premultiply-alpha-on-upload",
  });
}
