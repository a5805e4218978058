/** "Watch it learn": plays back the iterates of subgradient descent. */
import { computed, effect, signal } from "@preact/signals-core";
import { html, nothing } from "lit-html";
import { drawChart } from "../plot/chart";
import { type Mark, type Point, type Scene, straight } from "../plot/scene";
import { ask, unlessInterrupted } from "../python/client";
import { announce, byId, field, mount } from "../ui/dom";
import { axes, data, tau } from "./state";

interface Descent {
  coef: Point[];
  best: number[];
  losses: string[];
  chart: Scene;
  sentence: string;
}

const SECONDS = 7;
export const descent = signal<Descent | null>(null);
const step = signal(0);
let playing = 0;
let asking = new AbortController();

export const replayMarks = computed((): Mark[] => {
  if (!descent.value) return [];
  const { coef, best } = descent.value;
  const line = (index: number, style: Partial<Mark>) =>
    straight(coef[index] as Point, axes.value.x.domain, { colour: "walk", ...style });
  const trail = [5, 4, 3, 2, 1].filter((back) => back <= step.value);
  return [
    ...trail.map((back) => line(step.value - back, { width: 1, alpha: 0.45 / back })),
    line(best[step.value] ?? 0, { colour: "ink", width: 1.2, label: "best" }),
    line(step.value, { width: 2.4, label: "step" }),
  ];
});

function close(): void {
  asking.abort();
  asking = new AbortController();
  cancelAnimationFrame(playing);
  descent.value = null;
}

async function play(): Promise<void> {
  close();
  const { signal } = asking;
  const found = await ask<Descent>(
    "playground.descent",
    { points: data.value.points, tau: tau.value },
    { signal },
  );
  if (signal.aborted) return;
  const last = found.coef.length - 1;
  const began = performance.now();
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const advance = () => {
    // The first steps are the large ones, so they are given the most time.
    const share = still ? 1 : Math.min((performance.now() - began) / 1000 / SECONDS, 1);
    step.value = Math.round(last * share ** 2.2);
    if (share < 1) playing = requestAnimationFrame(advance);
    else announce(found.sentence);
  };
  advance();
  byId("plot").scrollIntoView({ block: "nearest" }); // On a phone the button is far below it.
  descent.value = found;
}

export function setUpReplay(): void {
  const button = byId<HTMLButtonElement>("learn");
  button.onclick = () => (descent.value ? close() : play().catch(unlessInterrupted));
  effect(() => {
    void tau.value;
    button.disabled = !data.value.points.length;
    close();
  });
  effect(() => {
    button.textContent = descent.value ? "Close the replay" : "Watch it learn";
    if (!descent.value) return;
    const { chart } = descent.value;
    const marks = chart.marks.map((mark) => ({ ...mark, x: mark.x.slice(0, step.value + 1) }));
    drawChart(byId("side-plot"), { ...chart, marks });
  });
  mount("replay", () => {
    if (!descent.value) return nothing;
    const { losses, sentence } = descent.value;
    const scrub = (event: Event) => {
      cancelAnimationFrame(playing);
      step.value = field(event).valueAsNumber;
    };
    return html`<input type="range" aria-label="Step of the descent" max=${losses.length - 1}
        .value=${String(step.value)} @input=${scrub}>
      <p>${step.value < losses.length - 1 ? `Step ${step.value}: the loss is ${losses[step.value]}.` : sentence}</p>`;
  });
}
