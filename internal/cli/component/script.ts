// After changing component.json, run `tenon pack --types` to tell your editor.
// To see what the script does, run `tenon play --headless --frames 120`.
import { defineComponent } from "tenon/component-api";

export default defineComponent({
  seconds: 0,

  onCreate(ctx) {
    ctx.setInterval(() => {
      this.seconds += 1;
      ctx.objects("label").setText(`${ctx.props["label.text"]}: ${this.seconds}`);
      ctx.emit("counter:tick", { seconds: this.seconds });
    }, 1000);
  },
});
