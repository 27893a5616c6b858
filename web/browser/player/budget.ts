// The budgets of a script. The bundler fills them in from internal/budget, which says what each means.

declare const BUDGET: Record<
  "maxSteps" | "maxTurnMs" | "maxHangMs" | "maxMemory" | "mostStepHalvings" | "mostTimeHalvings",
  number
>;

export const { maxSteps, maxTurnMs, maxHangMs, maxMemory, mostStepHalvings, mostTimeHalvings } = BUDGET;

/** How many steps the engine makes between polls. */
export const pollSteps = 10_000;
/** How often a busy worker says that it is not hung, and how often the page looks. */
export const heartbeatMs = 250;
