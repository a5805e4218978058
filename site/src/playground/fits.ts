/** Keeps the lines up to date: from the build's frames for the opening picture, else from Python. */
import { computed, effect, signal } from "@preact/signals-core";
import type { Point } from "../plot/scene";
import { ask, oneAtATime, Refusal, ready } from "../python/client";
import { embedded, notify } from "../ui/dom";
import { axes, data, examples, type Frame, switches, tau } from "./state";

interface Fitted {
  frame: Frame;
  points: readonly Point[];
  tau: number;
}

const openingFrames = embedded<Frame[]>("frames");
const openingPoints = examples.fan?.points ?? [];
const opening = (at: number): Fitted => ({
  frame: openingFrames[Math.round(at * 100) - 1] as Frame,
  points: openingPoints,
  tau: at,
});

const answer = signal<Fitted | null>(null);
export const fitted = computed(() => answer.value ?? opening(tau.value));

const late = signal(false);
/** Whether the lines belong to other points, and Python is not about to mend that. */
export const stale = computed(
  () => fitted.value.points !== data.value.points && (!ready.value || late.value),
);

const refit = oneAtATime(async () => {
  const [{ points }, at, { full, rearrange }] = [data.peek(), tau.peek(), switches.peek()];
  const request = { points, tau: at, ends: axes.peek().x.domain, full, rearrange };
  const timer = setTimeout(() => (late.value = true), 150);
  try {
    answer.value = { frame: await ask<Frame>("playground.frame", request), points, tau: at };
    late.value = false;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    late.value = true;
    notify(error.message);
  } finally {
    clearTimeout(timer);
  }
});

export function keepFitted(): void {
  effect(() => {
    void [data.value, tau.value, switches.value];
    if (ready.value) refit();
  });
}

/** The line at each step of the slider. */
export async function ladder(): Promise<Point[]> {
  const { points } = data.peek();
  return points === openingPoints
    ? openingFrames.map((f) => f.coef as Point)
    : ask("playground.ladder", { points });
}
