// The runtime's entry. A host gives each component version a QuickJS VM of its own, and in it:
//
//  1. evaluates this bundle, then the compiled script under the name "script.js";
//  2. calls `start` with the script, and keeps the runtime that it returns;
//  3. passes commands to `run`, and passes the events in each reply on to every runtime;
//  4. interrupts the VM when `progress` stands still for too long, and then calls `resume`;
//  5. interrupts the VM when it runs out of memory, and then calls `halt`.

import { componentApi, type Script } from "./copy.ts";
import { lockdown } from "./lockdown.ts";
import { ObjectHandle } from "./objects.ts";
import { replacePromise } from "./promise.ts";
import { Runtime } from "./runtime.ts";

/** `script` is undefined for a component that has none. */
export function start(script: Script | undefined): Runtime {
  replacePromise();
  lockdown([componentApi, ObjectHandle, script]);
  return new Runtime(script);
}
