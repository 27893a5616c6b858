// The pieces that every screen is made of.

import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Diagnostic, Problem } from "../api.ts";
import { type Loaded, useAction, useTitle } from "./hooks.ts";

interface Parent {
  children?: ComponentChildren;
}

interface ButtonProps extends Parent {
  onClick(): unknown;
  kind?: "primary" | "danger" | "quiet";
  /** For a button whose text does not say all. */
  label?: string;
  disabled?: boolean;
  pressed?: boolean;
}

export function Button({ kind, label, pressed, ...rest }: ButtonProps) {
  return <button type="button" class={kind} aria-label={label} title={label} aria-pressed={pressed} {...rest} />;
}

export function Badge({ tone = "", children }: Parent & { tone?: "" | "accent" | "script" | "good" | "bad" }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Diagnostics({ list }: { list: Diagnostic[] }) {
  if (list.length === 0) return null;
  return (
    <ul class="diagnostics">
      {list.map(({ severity, file, line, column, message, hint, notes = [] }) => (
        <li key={`${file}${line}:${column}${message}`} class={severity}>
          <b>{severity}</b> {file && <code>{`${file}:${line}:${column}`}</code>} {message}
          {hint && <small>{hint}</small>}
          {notes.length > 0 && <small>{notes.join("\n")}</small>}
        </li>
      ))}
    </ul>
  );
}

export function Failure({ problem, children }: Parent & { problem: Problem | undefined }) {
  if (!problem) return null;
  return (
    <div class="notice bad" role="alert">
      <p>{problem.message}</p>
      <Diagnostics list={problem.diagnostics} />
      {children}
    </div>
  );
}

/** Shows what has been loaded, or that it is loading, or why it could not be. */
export function Await<T>({ loaded, children }: { loaded: Loaded<T>; children(value: T): ComponentChildren }) {
  return (
    <>
      <Failure problem={loaded.problem}>
        <Button onClick={loaded.reload}>Try again</Button>
      </Failure>
      {loaded.value !== undefined && children(loaded.value)}
      {loaded.value === undefined && !loaded.problem && (
        <p class="empty" role="status">
          Loading…
        </p>
      )}
    </>
  );
}

export function Empty({ title, children }: Parent & { title: string }) {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Page({ title, actions, children }: Parent & { title: string; actions?: ComponentChildren }) {
  useTitle(title);
  return (
    <main class="page">
      <header class="row">
        <h1 class="grow">{title}</h1>
        {actions}
      </header>
      {children}
    </main>
  );
}

interface DialogProps extends Parent {
  title: string;
  wide?: boolean;
  onClose(): void;
}

export function Dialog({ title, wide, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    return () => queueMicrotask(() => opener?.focus());
  }, []);
  return (
    <dialog ref={dialog} class={wide ? "wide" : ""} aria-labelledby={id} onClose={onClose}>
      <div class="row heading">
        <h2 id={id} class="grow">
          {title}
        </h2>
        <Button kind="quiet" label="Close" onClick={onClose}>
          ✕
        </Button>
      </div>
      <div class="stack">{children}</div>
    </dialog>
  );
}

interface FormProps extends Parent {
  verb: string;
  danger?: boolean;
  action(fields: Record<string, string>): Promise<unknown>;
  onCancel?(): void;
}

/** A form that waits for its action, and shows why it failed. */
export function Form({ verb, danger, action, onCancel, children }: FormProps) {
  const { busy, problem, run } = useAction();
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const fields = Object.fromEntries(new FormData(event.target as HTMLFormElement)) as Record<string, string>;
    if (!busy) run(() => action(fields));
  };
  return (
    <form class="stack" onSubmit={submit}>
      {children}
      <Failure problem={problem} />
      <div class="row end">
        {onCancel && <Button onClick={onCancel}>Cancel</Button>}
        <button type="submit" class={danger ? "danger" : "primary"} aria-disabled={busy}>
          {verb}
        </button>
      </div>
    </form>
  );
}

interface AskProps extends Omit<FormProps, "onCancel"> {
  /** The text of the button that opens it. */
  opener: string;
  kind?: ButtonProps["kind"];
  title: string;
}

/** A button that asks, in a dialog, before it acts. */
export function Ask({ opener, kind, title, action, ...form }: AskProps) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <Button kind={kind} onClick={() => setOpen(true)}>
        {opener}
      </Button>
      {open && (
        <Dialog title={title} onClose={close}>
          <Form {...form} action={(fields) => action(fields).then(close)} onCancel={close} />
        </Dialog>
      )}
    </>
  );
}

interface FieldProps {
  label: string;
  name: string;
  secret?: boolean;
  optional?: boolean;
  autocomplete?: string;
  autofocus?: boolean;
}

export function Field({ label, secret, optional, ...input }: FieldProps) {
  const shared = { ...input, id: useId(), required: !optional };
  // Browsers honour the attribute only once for a page.
  useLayoutEffect(() => {
    if (input.autofocus) document.getElementById(shared.id)?.focus();
  }, []);
  return (
    <label class="field" for={shared.id}>
      {label}
      {secret ? <input type="password" {...shared} /> : <input {...shared} />}
    </label>
  );
}

/** Text to take elsewhere, such as a token or a link. */
export function Copyable({ label, text }: { label: string; text: string }) {
  const [copied, setCopied] = useState("");
  const copy = () => navigator.clipboard.writeText(text).then(() => setCopied(text));
  return (
    <div class="row">
      <input class="grow mono" readOnly aria-label={label} value={text} onFocus={(e) => e.currentTarget.select()} />
      {isSecureContext && <Button onClick={copy}>{copied === text ? "Copied" : "Copy"}</Button>}
    </div>
  );
}

export function Table({ columns, children }: Parent & { columns: string[] }) {
  return (
    <table>
      <thead>
        <tr>{columns.map((column) => (column ? <th key={column}>{column}</th> : <td key={column} />))}</tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}
