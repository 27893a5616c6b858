import type { ContextOf } from "./api.ts";
import { callable, refuse, shortName, toJson } from "./arguments.ts";
import type { Copy } from "./copy.ts";
import { ObjectHandle } from "./objects.ts";
import { seededRandom } from "./random.ts";
import type { Stage } from "./stage.ts";

export type Context = ContextOf<Record<string, ObjectHandle>, Readonly<Record<string, unknown>>>;

/** Returns all that a script gets. Its functions need no `this`, so a script can pass them around. */
export function createContext(copy: Copy, stage: Stage, props: Context["props"]): Context {
  const handles: Record<string, ObjectHandle> = Object.create(null); // Faster to read than a Map.
  for (const [id, placed] of copy.objects) handles[id] = new ObjectHandle(placed, stage.component);
  const clear = (timer: number | null | undefined) => copy.timers.clear(timer);
  return Object.freeze<Context>({
    id: copy.id,
    props: Object.freeze(props),
    objects: (id) => handles[id] ?? refuse("an object's id", `one of ${JSON.stringify(Object.keys(handles))}`, id),
    runAction: (name, params) => copy.runAction(shortName("an action's name", name), toJson("params", params)),
    emit: (name, payload) => copy.emit(shortName("an event's name", name), toJson("the payload", payload)),
    on(name, handler) {
      callable("an event's handler", handler);
      return copy.listen(shortName("an event's name", name), handler);
    },
    setTimeout: (handler, delayMs = 0) => copy.timers.set(handler, stage.nowMs, delayMs, false),
    setInterval: (handler, everyMs) => copy.timers.set(handler, stage.nowMs, everyMs, true),
    clearTimeout: clear,
    clearInterval: clear,
    random: seededRandom(`${stage.seed}:${copy.id}`),
  });
}
