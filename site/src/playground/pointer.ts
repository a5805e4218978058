/** Mouse, pen and touch on the plot: add a point, drag one, or drag the highlighted line. */
import { geometry, holdTouches, pointerAt } from "../plot/chart";
import type { Point } from "../plot/scene";
import { unlessInterrupted } from "../python/client";
import { flushAddress } from "../ui/address";
import { fitted, ladder, stale } from "./fits";
import * as state from "./state";

type Target = number | "line" | null;
const SLOP = 4; // Pixels that a click may wander before it is a drag.

export function listenToPointer(canvas: HTMLCanvasElement): void {
  function inData([across, down]: Point): Point {
    const axes = geometry(canvas);
    return axes ? [axes.x.invert(across), axes.y.invert(down)] : [0, 0];
  }

  function targetAt(at: Point, touch: boolean): Target {
    const axes = geometry(canvas);
    if (!axes) return null;
    const distances = state.data.value.points.map(([x, y]) =>
      Math.hypot(axes.x(x) - at[0], axes.y(y) - at[1]),
    );
    const nearest = Math.min(...distances);
    if (nearest <= (touch ? 16 : 8)) return distances.lastIndexOf(nearest);
    const { coef } = fitted.value.frame;
    if (!coef || stale.value) return null;
    return Math.abs(axes.y(coef[0] + coef[1] * inData(at)[0]) - at[1]) <= (touch ? 16 : 8)
      ? "line"
      : null;
  }

  let press:
    | { id: number; from: Point; at: Point; target: Target; moved: boolean; lines?: Point[] }
    | undefined;
  let addedAt = 0;

  function followLine({ at, lines }: NonNullable<typeof press>): void {
    if (!lines) return;
    const [x, y] = inData(at);
    const gaps = lines.map(([intercept, slope]) => Math.abs(intercept + slope * x - y));
    state.tau.value = (gaps.indexOf(Math.min(...gaps)) + 1) / 100;
    state.touched.value = true;
  }

  holdTouches(canvas, (at) => targetAt(at, true) !== null);

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button || !event.isPrimary) return;
    const at = pointerAt(canvas, event);
    press = {
      id: event.pointerId,
      from: at,
      at,
      target: targetAt(at, event.pointerType === "touch"),
      moved: false,
    };
    canvas.setPointerCapture(event.pointerId);
    if (typeof press.target === "number") state.selected.value = press.target;
  });

  canvas.addEventListener("pointermove", (event) => {
    const at = pointerAt(canvas, event);
    const held = press;
    if (held?.id !== event.pointerId) {
      const target = targetAt(at, false);
      canvas.style.cursor = target === null ? "" : target === "line" ? "ns-resize" : "grab";
      return;
    }
    held.at = at;
    if (!held.moved) {
      if (Math.hypot(at[0] - held.from[0], at[1] - held.from[1]) < SLOP) return;
      held.moved = true;
      state.beginGesture();
      if (held.target === "line")
        ladder().then((lines) => followLine(Object.assign(held, { lines })), unlessInterrupted);
    }
    if (held.target === "line") followLine(held);
    else if (held.target !== null && held.target < state.data.value.points.length)
      state.movePoint(held.target, state.placed(inData(at)));
  });

  function release(event: PointerEvent): void {
    if (press?.id !== event.pointerId) return;
    const [{ from, target, moved }, axes] = [press, geometry(canvas)];
    press = undefined;
    state.endGesture();
    const inside =
      axes &&
      from[0] >= axes.left &&
      from[0] <= axes.right &&
      from[1] >= axes.top &&
      from[1] <= axes.bottom;
    if (event.type === "pointerup" && !moved && typeof target !== "number" && inside) {
      state.addPoint(inData(from));
      addedAt = event.timeStamp;
    }
    flushAddress();
  }
  canvas.addEventListener("pointerup", release);
  canvas.addEventListener("pointercancel", release);

  canvas.addEventListener("dblclick", (event) => {
    const target = targetAt(pointerAt(canvas, event), false);
    // A double click on empty space has just added a point, which should stay.
    if (typeof target === "number" && event.timeStamp - addedAt > 600) state.removePoint(target);
  });
}
