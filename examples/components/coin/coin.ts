import { type Context, defineComponent } from "tenon/component-api";

const spinMs = 600;
const pulseMs = 2000;

export default defineComponent({
  phase: 0,
  spinning: false,

  onCreate(ctx) {
    this.phase = ctx.random(); // So that a row of coins does not pulse in step.
    ctx.on("coin:spin", () => this.spin(ctx));
  },

  onUpdate(ctx, dtMs) {
    this.phase = (this.phase + dtMs / pulseMs) % 1;
    ctx.objects("halo").setAlpha(this.spinning ? 1 : 0.5 + Math.abs(this.phase - 0.5));
  },

  spin(ctx: Context) {
    if (this.spinning) return;
    this.spinning = true;
    ctx.objects("disc").playAnimation("spin");
    ctx.setTimeout(() => {
      this.spinning = false;
      ctx.objects("disc").playAnimation("idle", true);
      ctx.emit("score:add", { points: 10 });
    }, spinMs);
  },
});
