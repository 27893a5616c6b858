// Inputs for the fields that the schema model describes. internal/studio/form.go is the other side.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { AssetData } from "../../render/data.ts";
import { words } from "../ui/format.ts";
import { Button } from "../ui/parts.tsx";
import { valueAt } from "./model.ts";

export interface Control {
  name: string;
  kind: "switch" | "number" | "text" | "color" | "choice" | "alias" | "group" | "json";
  doc?: string;
  required?: boolean;
  default?: unknown;
  min?: number;
  max?: number;
  choices?: string[];
  target?: string;
  fields?: Control[];
}

export type Forms = Record<string, Control[]>;

interface ControlProps {
  control: Control;
  label: string;
  value: unknown;
  assets: AssetData;
  /** The path is within the value. `raw` says that the value is as it was typed, and may not be drawable. */
  onChange(path: string[], value: unknown, raw?: boolean): void;
  /** What an optional group starts as. */
  initial?: unknown;
  action?: ComponentChildren;
}

interface TypedProps {
  label: string;
  text: string;
  lines?: boolean;
  /** The text stays until the value changes, so that it can be mended if it is refused. */
  keep?: boolean;
  number?: Control;
  /** Returns what is wrong with the text, if anything is. */
  onCommit(text: string): string | undefined;
}

/** A browser that is set to English drops a comma from a number, so that 1,5 would be saved as 15. */
function mindCommas(event: InputEvent & { currentTarget: HTMLInputElement }): void {
  if (!event.data?.includes(",")) return;
  event.preventDefault();
  // A number's field has no other way to insert at the caret.
  if (event.data === ",") return void document.execCommand("insertText", false, ".");
  event.currentTarget.setCustomValidity("Write decimals with a point, as in 0.5, and no other separator.");
  event.currentTarget.reportValidity();
}

/** Holds what is being typed until Enter or leaving commits it, so that an answer from the server cannot erase it. */
function Typed({ label, text, lines, keep, number, onCommit }: TypedProps) {
  const [draft, setDraft] = useState<string>();
  const committed = useRef<string | undefined>(undefined);
  useLayoutEffect(() => {
    if (committed.current !== undefined) setDraft(undefined);
  }, [text]);
  type Input = { currentTarget: HTMLInputElement | HTMLTextAreaElement };
  const commit = ({ currentTarget: input }: Input) => {
    if (input.value === committed.current) return;
    input.setCustomValidity("");
    if (input.validity.valid && input.value !== text) input.setCustomValidity(onCommit(input.value) ?? "");
    if (!(document.activeElement === input ? input.reportValidity() : input.checkValidity())) return;
    committed.current = input.value;
    if (!keep || input.value === text) setDraft(undefined);
  };
  const onKeyDown = (event: KeyboardEvent & Input) => {
    if (event.key !== "Escape") return;
    event.currentTarget.setCustomValidity("");
    setDraft(undefined);
  };
  const onKeyPress = (event: KeyboardEvent & Input) => {
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    commit(event);
  };
  const onInput = (event: Input) => {
    committed.current = undefined;
    setDraft(event.currentTarget.value);
  };
  const onBlur = (event: Input) => draft !== undefined && commit(event);
  const shared = { "aria-label": label, value: draft ?? text, onInput, onBlur, onKeyDown, onKeyPress };
  if (number) {
    return <input type="number" step="any" min={number.min} max={number.max} onBeforeInput={mindCommas} {...shared} />;
  }
  return lines ? <textarea rows={1} spellcheck={false} {...shared} /> : <input spellcheck={false} {...shared} />;
}

function aliases({ target }: Control, { textures, skeletons }: AssetData): string[] {
  if (target === "image") return Object.keys(textures);
  return Object.keys(skeletons).map((name) => (target === "Spine atlas" ? name.replace(/Skeleton$/, "Atlas") : name));
}

function Leaf({ control, label, value, assets, onChange }: ControlProps) {
  const set = (next: unknown) => void onChange([], next);
  const text = value === undefined ? "" : String(value);
  const setJSON = (typed: string) => {
    try {
      return set(typed.trim() ? JSON.parse(typed) : undefined);
    } catch {
      return 'This is not JSON, such as { "points": 10 }.';
    }
  };
  const setText = (typed: string) => set(typed || (control.default === undefined ? undefined : ""));
  switch (control.kind) {
    case "switch":
      return <input type="checkbox" aria-label={label} checked={value === true} onChange={() => set(!value)} />;
    case "number":
      return <Typed label={label} text={text} number={control} onCommit={(n) => (n ? set(+n) : "Enter a number.")} />;
    case "choice":
    case "alias":
      return (
        <select aria-label={label} value={text} onChange={(event) => set(event.currentTarget.value || undefined)}>
          {!control.required && control.default === undefined && <option value="">None</option>}
          {(control.choices ?? aliases(control, assets)).map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      );
    case "color":
      return (
        <>
          <input type="color" aria-label={`Pick ${label}`} value={text} onChange={(e) => set(e.currentTarget.value)} />
          <Typed label={label} text={text} onCommit={(typed) => void onChange([], typed, true)} />
        </>
      );
    case "json":
      return <Typed label={label} lines keep text={JSON.stringify(value) ?? ""} onCommit={setJSON} />;
    default:
      return <Typed label={label} lines={control.name === "text"} text={text} onCommit={setText} />;
  }
}

function partOf(props: ControlProps, control: Control): ControlProps {
  const onChange: ControlProps["onChange"] = (path, ...rest) => props.onChange([control.name, ...path], ...rest);
  return {
    control,
    label: words(control.name),
    value: valueAt(props.value, [control.name]),
    assets: props.assets,
    onChange,
  };
}

/** A group that fits on one row, such as a point, a size or an alias. */
function Inline(props: ControlProps) {
  const { control, label, value, assets, onChange } = props;
  const fields = control.fields ?? [];
  const fresh = fields.map((field) => [field.name, field.kind === "alias" ? aliases(field, assets)[0] : 0]);
  if (value === undefined) {
    const disabled = fresh.some(([, start]) => start === undefined);
    return (
      <Button disabled={disabled} onClick={() => onChange([], props.initial ?? Object.fromEntries(fresh))}>
        Set {label.toLowerCase()}
      </Button>
    );
  }
  return (
    <>
      {fields.map((field) => (
        <span key={field.name} class="part" data-axis={field.kind === "number" ? field.name[0] : undefined}>
          <Leaf {...partOf(props, field)} label={`${label} ${field.name}`} />
        </span>
      ))}
      {!control.required && control.default === undefined && !props.action && (
        <Button kind="quiet" label={`Clear ${label}`} onClick={() => onChange([], undefined)}>
          ✕
        </Button>
      )}
    </>
  );
}

export function Property(props: ControlProps) {
  const { control, label, action } = props;
  if (control.fields && !control.fields.every(({ kind }) => kind === "number" || kind === "alias")) {
    return (
      <fieldset>
        <legend>{label}</legend>
        {action}
        {control.fields.map((field) => (
          <Property key={field.name} {...partOf(props, field)} />
        ))}
      </fieldset>
    );
  }
  return (
    <div class="property">
      <span class="clip" title={control.doc ? `${label}: ${control.doc}` : label}>
        {label}
      </span>
      <span class="row">
        {control.fields ? <Inline {...props} /> : <Leaf {...props} />}
        {action}
      </span>
    </div>
  );
}
