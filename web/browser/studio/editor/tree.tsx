// The tree of scenes and objects. Only the rows in view are in the page.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Badge } from "../ui/parts.tsx";
import { pinnedOf } from "./copy.tsx";
import { siblingsOf } from "./model.ts";
import type { Workbench } from "./place.ts";
import { type Row, rowKey, rowsOf } from "./rows.ts";
import type { Session } from "./session.ts";

const rowHeight = 26;
const indent = 14;
const objectType = "application/x-tenon-object";
const glyphs = { container: "▢", sprite: "▨", spine: "✦", text: "T", button: "▭", component: "◆" };

function Badges({ session, row: { object } }: { session: Session; row: Row }) {
  const pinned = pinnedOf(session, object);
  if (!pinned) return null;
  return (
    <>
      <Badge tone="accent">CMP</Badge>
      {pinned.hasScript && <Badge tone="script">JS</Badge>}
      <Badge>v{pinned.version}</Badge>
      {pinned.newest > pinned.version && <Badge tone="good">↑v{pinned.newest}</Badge>}
    </>
  );
}

/** Dropping on a scene, a group or a slot moves an object into it, and on any other row to that row's place. */
function moveTo(session: Session, { object, slot, copy }: Row, id: string | undefined): void {
  const entry = session.index.get(object.id);
  if (!id || id === object.id || copy || !entry) return;
  const beside = { parent: entry.parent?.object.id ?? "", slot: entry.slot, index: siblingsOf(entry).indexOf(object) };
  const holds = slot !== undefined || object.type === "container";
  session.edit({ op: "move", id, into: holds ? { parent: object.id, slot } : beside });
}

interface RowProps {
  session: Session;
  row: Row;
  position: number;
  onToggle(): void;
}

function TreeRow({ session, row, position, onToggle }: RowProps) {
  const { key, depth, object, slot, copy, open } = row;
  const click = ({ target }: MouseEvent) => {
    if (depth > 0 && open !== undefined && (target as Element).matches(".twist")) onToggle();
    else if (!copy) session.select(object.id, slot);
  };
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the tree has the focus and the keys.
    <div
      id={`row-${position}`}
      role="treeitem"
      class={object.visible ? "" : "hidden"}
      aria-level={depth + 1}
      aria-expanded={open}
      aria-selected={key === rowKey(session.selected, session.slot)}
      aria-disabled={copy !== undefined}
      title={copy ? "Inside a copy, so read-only" : undefined}
      style={{ top: `${position * rowHeight}px`, paddingLeft: `${depth * indent}px` }}
      draggable={depth > 0 && !copy && slot === undefined}
      onClick={click}
      onDragStart={(event) => event.dataTransfer?.setData(objectType, object.id)}
      onDragOver={(event) => !copy && event.dataTransfer?.types.includes(objectType) && event.preventDefault()}
      onDrop={(event) => moveTo(session, row, event.dataTransfer?.getData(objectType))}
    >
      <span class="twist" aria-hidden="true">
        {open === undefined ? "" : open ? "▾" : "▸"}
      </span>
      <span class="glyph" aria-hidden="true">
        {slot !== undefined ? "◦" : depth === 0 ? "▣" : glyphs[object.type]}
      </span>
      <span class="grow clip">{slot ?? (object.name || object.id)}</span>
      {slot === undefined ? <Badges session={session} row={row} /> : <Badge>slot</Badge>}
    </div>
  );
}

function navigate(event: KeyboardEvent, session: Session, rows: Row[], at: number, toggle: (row: Row) => void): void {
  const [row, selectable] = [rows[at], (other: Row) => !other.copy];
  const targets: Record<string, () => Row | undefined> = {
    ArrowDown: () => rows.find((other, i) => i > at && !other.copy),
    ArrowUp: () => rows.findLast((other, i) => i < at && !other.copy),
    ArrowLeft: () => rows.findLast((other, i) => i < at && other.depth < (row?.depth ?? 0)),
    ArrowRight: () => undefined,
    Home: () => rows[0],
    End: () => rows.findLast(selectable),
  };
  if (!targets[event.key]) return;
  event.preventDefault();
  if (row?.depth && event.key === (row.open ? "ArrowLeft" : "ArrowRight") && row.open !== undefined) toggle(row);
  else {
    const next = targets[event.key]?.();
    if (next) session.select(next.object.id, next.slot);
  }
}

/** Opens whatever holds the selection. */
function revealing(session: Session, toggled: ReadonlySet<string>): ReadonlySet<string> {
  const rest = new Set(toggled);
  for (let entry = session.index.get(session.selected)?.parent; entry; entry = entry.parent)
    rest.delete(entry.object.id);
  return rest.size < toggled.size ? rest : toggled;
}

export function Tree(bench: Workbench) {
  const { session, canvas } = bench;
  const [toggled, setToggled] = useState<ReadonlySet<string>>(new Set());
  const [scrolled, setScrolled] = useState(0);
  const list = useRef<HTMLDivElement>(null);
  const rows = useMemo(() => rowsOf(bench, toggled), [session.index, session.scene, canvas.arrangements, toggled]);
  const positions = useMemo(() => new Map(rows.map(({ key }, i) => [key, i])), [rows]);
  const at = positions.get(rowKey(session.selected, session.slot)) ?? -1;
  useLayoutEffect(() => {
    if (at < 0) setToggled((keys) => revealing(session, keys));
  }, [session.selected]);
  useLayoutEffect(() => {
    const element = list.current as HTMLDivElement;
    const [most, least] = [at * rowHeight, (at + 1) * rowHeight - element.clientHeight];
    if (at >= 0) element.scrollTop = Math.min(Math.max(element.scrollTop, least), most);
  }, [session.selected, session.slot, at < 0]);
  const toggle = ({ key }: Row) =>
    setToggled(new Set(toggled.has(key) ? [...toggled].filter((other) => other !== key) : [...toggled, key]));
  const first = Math.floor(scrolled / rowHeight);
  const shown = rows.slice(first, first + Math.ceil(innerHeight / rowHeight));
  return (
    <div
      ref={list}
      class="tree"
      role="tree"
      aria-label="Objects"
      aria-activedescendant={at >= first && at < first + shown.length ? `row-${at}` : undefined}
      tabIndex={0}
      onScroll={(event) => setScrolled(event.currentTarget.scrollTop)}
      onKeyDown={(event) => navigate(event, session, rows, at, toggle)}
    >
      <div style={{ height: `${rows.length * rowHeight}px` }}>
        {shown.map((row, i) => (
          <TreeRow key={i} session={session} row={row} position={first + i} onToggle={() => toggle(row)} />
        ))}
      </div>
    </div>
  );
}
