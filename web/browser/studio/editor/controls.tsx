// Inputs for the fields that the schema model describes. internal/studio/form.go is the other side.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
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

export interface ControlProps {
  control: Control;
  label: string;
  value: unknown;
  assets: AssetData;
  /** The path is within the value. `raw` says that the value is JSON as it was typed. */
  onChange(path: string[], value: unknown, raw?: boolean): void;
  /** What an optional group starts as. */
  initial?: unknown;
  action?: ComponentChildren;
}

interface TypedProps {
  label: string;
  text: string;
  lines?: boolean;
  number?: Control;
  /** Returns what is wrong with the text, if anything is. */
  onCommit(text: string): string | undefined;
}

/** Holds what is being typed until Enter or leaving commits it, so that an answer from the server cannot erase it. */
function Typed({ label, text, lines, number, onCommit }: TypedProps) {
  const [draft, setDraft] = useState<string>();
  type Input = { currentTarget: HTMLInputElement | HTMLTextAreaElement };
  const commit = ({ currentTarget: input }: Input) => {
    input.setCustomValidity("");
    if (input.validity.valid && input.value !== text) input.setCustomValidity(onCommit(input.value) ?? "");
    if (input.reportValidity()) setDraft(undefined);
  };
  const key = (event: KeyboardEvent & Input) => {
    if (event.key === "Escape") {
      event.currentTarget.value = text;
      commit(event);
    } else if (event.key === "Enter" && lines && !event.shiftKey && !event.isComposing) {
      event.preventDefault();
      commit(event);
    }
  };
  const onInput = (event: Input) => setDraft(event.currentTarget.value);
  const shared = { "aria-label": label, value: draft ?? text, onInput, onChange: commit, onKeyDown: key };
  if (number) return <input type="number" step="any" min={number.min} max={number.max} {...shared} />;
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
      return void onChange([], typed.trim() ? JSON.parse(typed) : undefined, true);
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
      return <Typed label={label} lines text={JSON.stringify(value) ?? ""} onCommit={setJSON} />;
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
      {!control.required && control.default === undefined && (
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
