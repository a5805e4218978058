/** A live figure: its controls go to Python, which sends back charts and a sentence. */
import { effect, signal } from "@preact/signals-core";
import { drawChart, geometry, holdTouches, pointerAt } from "../plot/chart";
import { type Colour, type Point, pointMark, type Scene } from "../plot/scene";
import { ask, oneAtATime, Refusal, ready } from "../python/client";

/** A grip that moves a control along one axis. */
interface Handle {
  control: string;
  along: "x" | "y";
  at: number;
  colour: Colour;
}

interface Shown {
  charts: (Scene & { handles?: Handle[] })[];
  sentence: string;
  labels: Record<string, string>;
}

type Values = Record<string, number | boolean>;

function wake(figure: HTMLElement): void {
  const inputs = [...figure.querySelectorAll("input")];
  const read = (): Values =>
    Object.fromEntries(
      inputs.map((i) => [i.name, i.type === "checkbox" ? i.checked : i.valueAsNumber]),
    );
  const values = signal(read());
  const shown = signal<Shown>(JSON.parse(figure.querySelector("script")?.textContent ?? ""));
  /** The values that `shown` belongs to. The build drew the figure for the controls' defaults. */
  const untouched = inputs.every(
    (i) => i.value === (i.defaultValue || "on") && i.checked === i.defaultChecked,
  );
  const drawnFor = signal(untouched ? values.value : null);

  const refresh = oneAtATime(async () => {
    const wanted = values.peek();
    try {
      shown.value = await ask<Shown>("lesson.draw", {
        name: figure.dataset.figure,
        values: wanted,
      });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      shown.value = { ...shown.value, sentence: error.message };
    }
    drawnFor.value = wanted;
  });
  figure.addEventListener("input", () => {
    values.value = read();
  });
  effect(() => {
    if (values.value !== drawnFor.peek() && ready.value) refresh();
  });
  effect(() => {
    const stale = values.value !== drawnFor.value;
    figure.classList.toggle("waiting", stale);
    figure.setAttribute("aria-busy", String(stale));
    const sentence =
      stale && !ready.value ? "The figure will follow once Python is ready." : shown.value.sentence;
    (figure.querySelector(".reading") as HTMLElement).textContent = sentence;
    for (const output of figure.querySelectorAll("output")) {
      const name = output.dataset.control ?? "";
      output.textContent =
        shown.value.labels[name] ?? Number(values.value[name]).toLocaleString("en");
    }
    if ("tau" in values.value) figure.style.setProperty("--t", String(values.value.tau));
  });

  figure.querySelectorAll("canvas").forEach((canvas, index) => {
    const handles = () => shown.value.charts[index]?.handles ?? [];
    const place = ({ control, along, at }: Handle): Point => {
      const value = Number(values.value[control]);
      return along === "x" ? [value, at] : [at, value];
    };
    effect(() => {
      const scene = shown.value.charts[index] as Scene;
      const grips = handles().flatMap((handle) => [
        pointMark("dots", [place(handle)], { colour: handle.colour, size: 14, alpha: 0.2 }),
        pointMark("dots", [place(handle)], { colour: handle.colour, size: 7 }),
      ]);
      drawChart(canvas, { ...scene, marks: [...scene.marks, ...grips] });
    });

    const handleAt = (at: Point) =>
      handles().find((handle) => {
        const [axes, [x, y]] = [geometry(canvas), place(handle)];
        return axes && Math.hypot(axes.x(x) - at[0], axes.y(y) - at[1]) < 24;
      });
    let held: Handle | undefined;
    holdTouches(canvas, handleAt);
    canvas.onpointerdown = (event) => {
      held = handleAt(pointerAt(canvas, event));
      if (held) canvas.setPointerCapture(event.pointerId);
    };
    canvas.onlostpointercapture = () => {
      held = undefined;
    };
    canvas.onpointermove = (event) => {
      const [at, axes] = [pointerAt(canvas, event), geometry(canvas)];
      const input = inputs.find((candidate) => candidate.name === held?.control);
      canvas.style.cursor = held || handleAt(at) ? "grab" : "";
      if (!held || !input || !axes) return;
      input.valueAsNumber = axes[held.along].invert(at[held.along === "x" ? 0 : 1]);
      values.value = read();
    };
  });
}

/** Figures cost nothing until the reader scrolls near them. */
export function watchFigures(): void {
  const watcher = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        watcher.unobserve(target);
        wake(target as HTMLElement);
      }
    },
    { rootMargin: "300px" },
  );
  for (const figure of document.querySelectorAll("[data-figure]")) watcher.observe(figure);
}
