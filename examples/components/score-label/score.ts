import { defineComponent } from "tenon/component-api";

export default defineComponent({
  total: 0,

  onCreate(ctx) {
    const show = (total: number) => {
      this.total = total;
      ctx.objects("total").setText(String(total));
    };
    ctx.on("score:add", (gain: { points: number }) => show(this.total + gain.points));
    ctx.on("score:reset", () => show(0));
  },
});
