// Loading, acting and listening, with their states.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Problem, problemOf } from "../api.ts";

export interface Loaded<T> {
  value?: T;
  problem?: Problem;
  /** The value, if there is one, is still that of earlier inputs. */
  stale: boolean;
  reload(): void;
}

/** Loads whenever the inputs change. An answer that has been overtaken is dropped. */
export function useLoad<T>(load: () => Promise<T>, inputs: unknown[]): Loaded<T> {
  const [state, setState] = useState<{ value?: T; problem?: Problem; inputs?: unknown[] }>({});
  const [round, setRound] = useState(0);
  useLayoutEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && setState({ value, inputs }),
      (error) => wanted && setState((old) => ({ ...old, problem: problemOf(error) })),
    );
    return () => {
      wanted = false;
    };
  }, [...inputs, round]);
  const stale = !state.inputs || inputs.some((input, i) => input !== state.inputs?.[i]);
  return { value: state.value, problem: state.problem, stale, reload: () => setRound((n) => n + 1) };
}

export function useAction() {
  const [state, setState] = useState<{ busy?: boolean; problem?: Problem }>({});
  const run = async (work: () => Promise<unknown>) => {
    setState({ busy: true });
    try {
      await work();
      setState({});
    } catch (error) {
      setState({ problem: problemOf(error) });
    }
  };
  return { ...state, run };
}

export function useWindowEvent<E extends Event>(name: string, handle: (event: E) => void): void {
  const latest = useRef(handle);
  latest.current = handle;
  useLayoutEffect(() => {
    const listener = (event: Event) => latest.current(event as E);
    addEventListener(name, listener);
    return () => removeEventListener(name, listener);
  }, [name]);
}

/** Calls back when the user returns to the tab or the window. */
export function useReturn(handle: () => void): void {
  useWindowEvent("focus", handle);
  useWindowEvent("visibilitychange", () => document.hidden || handle());
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Tenon`;
  }, [title]);
}

export function go(route: string): void {
  location.hash = `/${route}`;
}
