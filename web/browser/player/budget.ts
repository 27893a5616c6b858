// The budgets of a script. They are those of script/internal/vm, so that a script stops here where it does there.

/** How many calls and jumps a copy can make in one turn, and how many the engine makes between polls. */
export const maxSteps = 25_000_000;
export const pollSteps = 10_000;
/** Ends a turn whose steps are few but slow. */
export const maxTurnMs = 5000;
/** When a turn that cannot be interrupted is given up. */
export const maxHangMs = 6000;
/** Shared by the copies of a component. */
export const maxMemory = 128 << 20;
/** Each overrun within a command halves the next turns' budgets, this many times at most. */
export const mostStepHalvings = 7;
export const mostTimeHalvings = 4;
/** How often a busy worker says that it is not hung, and how often the page looks. */
export const heartbeatMs = 250;
