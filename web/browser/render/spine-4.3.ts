import * as spine from "spine-4.3";
import { type Export, type Rig, registerPipe, rigOf } from "./spine.ts";

const pipe = "spine-4.3";
registerPipe(pipe, spine.SpinePipe);

export async function load({ skeleton, atlas: text, page }: Export): Promise<() => Rig> {
  const atlas = new spine.TextureAtlas(text);
  await Promise.all(atlas.pages.map(async (p) => p.setTexture(spine.SpineTexture.from(await page(p.name, p.pma)))));
  const regions = new spine.AtlasAttachmentLoader(atlas);
  const skeletonData =
    typeof skeleton === "string"
      ? new spine.SkeletonJson(regions).readSkeletonData(skeleton)
      : new spine.SkeletonBinary(regions).readSkeletonData(skeleton);
  return () => {
    const view = new spine.Spine({ skeletonData, autoUpdate: false });
    const wear = (skin: spine.Skin) => {
      view.skeleton.setSkin(skin);
      view.skeleton.setupPoseSlots();
    };
    return rigOf(view, { pipe, wear, resetPose: () => view.skeleton.setupPose() });
  };
}
