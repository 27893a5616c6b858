// The properties of the selection: an object, a scene or, with nothing selected, the game.

import { words } from "../ui/format.ts";
import { Button, Diagnostics } from "../ui/parts.tsx";
import { type Forms, Property } from "./controls.tsx";
import { CopyHeader, ExposedFields, pinnedOf } from "./copy.tsx";
import { rounded } from "./gesture.ts";
import { type Entry, siblingsOf, valueAt } from "./model.ts";
import type { Workbench } from "./place.ts";
import type { Session } from "./session.ts";

const mostWarnings = 3;

function Arrange({ session, entry }: { session: Session; entry: Entry }) {
  const { id } = entry.object;
  const siblings = entry.parent ? siblingsOf(entry) : session.game.scenes;
  const at = siblings.findIndex((sibling) => sibling.id === id);
  const move = (by: number) =>
    session.edit({ op: "move", id, into: { parent: entry.parent?.object.id ?? "", slot: entry.slot, index: at + by } });
  return (
    <div class="row section">
      <Button disabled={at === 0} onClick={() => move(-1)}>
        Move up
      </Button>
      <Button disabled={at === siblings.length - 1} onClick={() => move(1)}>
        Move down
      </Button>
      <Button onClick={() => session.edit({ op: "remove", id })}>Remove</Button>
    </div>
  );
}

export function Properties({ session, canvas, forms }: Workbench & { forms: Forms }) {
  const { selected: id, slot, game } = session;
  const entry = session.index.get(id);
  const kind = !entry ? "game" : entry.parent ? entry.object.type : "scene";
  const pinned = entry && pinnedOf(session, entry.object);
  const box = canvas.pieces?.frameOf(id)?.box;
  const size = box && { width: rounded(box.width), height: rounded(box.height) };
  const fields = forms[kind]?.map((control) => (
    <Property
      key={control.name}
      control={control}
      label={words(control.name)}
      value={valueAt(entry?.object ?? game, [control.name])}
      assets={game.assets}
      initial={control.name === "size" ? size : undefined}
      onChange={(path, value, raw) =>
        session[raw ? "submit" : "edit"]({ op: "set", id, field: [control.name, ...path].join("."), value })
      }
    />
  ));
  const warnings = (session.project.warnings ?? []).slice(0, mostWarnings).map((found) => ({ ...found, file: "" }));
  const title =
    slot !== undefined ? "Slot" : kind === "component" ? "Copy" : kind === "container" ? "Group" : words(kind);
  return (
    <aside class="panel properties" aria-label="Properties">
      <h2>{title}</h2>
      {slot !== undefined ? (
        <p class="section muted">What you add now goes into the slot {slot}, and follows it.</p>
      ) : (
        <div key={id} class="scroll">
          {pinned && <CopyHeader session={session} copy={entry.object} pinned={pinned} />}
          {pinned && <ExposedFields session={session} copy={entry.object} pinned={pinned} forms={forms} />}
          <div class="fields">{fields}</div>
          {entry && <Arrange session={session} entry={entry} />}
        </div>
      )}
      {warnings.length > 0 && (
        <div class="section" role="status">
          <Diagnostics list={warnings} />
        </div>
      )}
    </aside>
  );
}
