/** What the playground holds, and its undo history. */
import { batch, computed, signal } from "@preact/signals-core";
import type { Axis, Mark, Point, Scene } from "../plot/scene";
import { embedded, notify } from "../ui/dom";
import { LARGEST, MOST_POINTS } from "./points";

export const SWITCHES = ["sticks", "band", "full", "rearrange"] as const;
export type Switches = Record<(typeof SWITCHES)[number], boolean>;

export interface Example {
  label: string;
  points: readonly Point[];
  x: Axis;
  y: Axis;
}

/** Python's answer for one set of points and one τ. */
export interface Frame {
  marks: Mark[];
  coef: Point | null;
  on: number[];
  rows: { tau: number | null; cells: string[] }[];
  sentence: string;
  note: string;
  loss: Scene;
}

/** Never changed in place, so its identity is the data's revision. */
export interface Data {
  example: string;
  points: readonly Point[];
}

export const examples = embedded<Record<string, Example>>("examples");
export const openingTau = embedded<number>("opening-tau");
export const openingSwitches: Switches = {
  sticks: false,
  band: false,
  full: false,
  rearrange: true,
};
export const exampleData = (example: string): Data => ({
  example,
  points: examples[example]?.points ?? [],
});

export const data = signal(exampleData("fan"));
export const tau = signal(openingTau);
export const switches = signal(openingSwitches);
export const selected = signal<number | null>(null);
export const touched = signal(false);
/** The data as it was when the gesture now under way began. */
export const gesture = signal<Data | null>(null);

/** The example's own axes, widened if a point lies outside them. A gesture does not move them. */
export const axes = computed(() => {
  const { example, points } = gesture.value ?? data.value;
  const widen = (axis: Axis, values: number[]): Axis => {
    const [low, high] = [Math.min(...axis.domain, ...values), Math.max(...axis.domain, ...values)];
    const room = (end: number) => (axis.domain.includes(end) ? 0 : 0.04 * (high - low));
    return { label: axis.label, domain: [low - room(low), high + room(high)] };
  };
  const { x, y } = examples[example] as Example;
  return {
    x: widen(
      x,
      points.map((p) => p[0]),
    ),
    y: widen(
      y,
      points.map((p) => p[1]),
    ),
  };
});

export const past = signal<Data[]>([]);
export const future = signal<Data[]>([]);

function remember(before: Data): void {
  past.value = [...past.value.slice(-199), before];
  future.value = [];
}

export function change(next: Data, select: number | null = null): void {
  batch(() => {
    if (!gesture.value) remember(data.value);
    data.value = next;
    selected.value = select;
    touched.value = true;
  });
}

export const setPoints = (points: readonly Point[], select: number | null = null) =>
  change({ example: data.value.example, points }, select);

export function beginGesture(): void {
  gesture.value ??= data.value;
}

export function endGesture(): void {
  batch(() => {
    if (gesture.value && gesture.value !== data.value) remember(gesture.value);
    gesture.value = null;
  });
}

export function travel(from: typeof past, to: typeof past): void {
  endGesture();
  const target = from.value.at(-1);
  if (!target) return;
  batch(() => {
    from.value = from.value.slice(0, -1);
    to.value = [...to.value, data.value];
    data.value = target;
    selected.value = null;
  });
}

/** Kept inside the plot, and to a precision finer than a pixel, so that links stay short. */
export function placed([x, y]: Point): Point {
  const place = (value: number, { domain: [low, high] }: Axis) => {
    const unit = 10 ** Math.max(4 - Math.floor(Math.log10(high - low)), 0);
    const [least, most] = [
      Math.max(Math.ceil(low * unit), -LARGEST),
      Math.min(Math.floor(high * unit), LARGEST),
    ];
    return Math.min(Math.max(Math.round(value * unit), least), most) / unit;
  };
  return [place(x, axes.value.x), place(y, axes.value.y)];
}

export function addPoint(point: Point): void {
  const { points } = data.value;
  if (points.length < MOST_POINTS) setPoints([...points, placed(point)], points.length);
  else notify(`The playground holds ${MOST_POINTS} points at most. The workbench takes more.`);
}

export const movePoint = (index: number, to: Point) =>
  setPoints(data.value.points.with(index, to), index);

export function removePoint(index: number | null): void {
  if (index !== null) setPoints(data.value.points.toSpliced(index, 1));
}
