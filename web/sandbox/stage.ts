import type { Copy } from "./copy.ts";
import type { Component, Reply } from "./protocol.ts";

/** What the copies of one component have in common. Scripts never see it. */
export class Stage {
  nowMs = 0;
  frame = 0;
  /** In the order they were placed. */
  copies: readonly Copy[] = [];
  /** The names of the event being delivered and of those that led to it. */
  causes: readonly string[] = [];
  /** What the copies have done since the command began. */
  reply: Reply = {};
  /** The copies that have called ctx.on, by the name of the event. */
  readonly listeners = new Map<string, Set<Copy>>();

  constructor(
    readonly component: Component,
    readonly seed: string,
  ) {}
}
