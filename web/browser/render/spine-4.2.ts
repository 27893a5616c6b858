import * as spine from "spine-4.2";
import { loaderOf } from "./spine.ts";

// Passing the whole module would keep the bundler from dropping what is unused.
const series = {
  SpinePipe: spine.SpinePipe,
  SpineTexture: spine.SpineTexture,
  TextureAtlas: spine.TextureAtlas,
  AtlasAttachmentLoader: spine.AtlasAttachmentLoader,
  SkeletonJson: spine.SkeletonJson,
  SkeletonBinary: spine.SkeletonBinary,
  Spine: spine.Spine,
};

export const load = loaderOf(series, {
  pipe: "spine-4.2",
  resetSlots: (view) => view.skeleton.setSlotsToSetupPose(),
  resetPose: (view) => view.skeleton.setToSetupPose(),
});
