/** One small painter for each kind of mark. */
import type { Scale } from "./axes";
import type { Mark, Point, Values } from "./scene";
import type { Palette } from "./theme";

export interface Box {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

export interface Stage extends Box {
  pen: CanvasRenderingContext2D;
  x: Scale;
  y: Scale;
  colour: Palette;
}

/** The mark's points in pixels, as runs that are broken wherever a value is missing. */
export function runs({ x, y }: Stage, mark: Mark, heights: Values = mark.y): Point[][] {
  const found: Point[][] = [[]];
  mark.x.forEach((across, index) => {
    const up = heights[index];
    const point = across === null || up == null ? null : ([x(across), y(up)] as const);
    if (point && Number.isFinite(point[0] + point[1])) found.at(-1)?.push(point);
    else found.push([]);
  });
  return found.filter((run) => run.length);
}

export function trace(pen: CanvasRenderingContext2D, points: readonly Point[]): void {
  for (const [index, [x, y]] of points.entries()) pen[index ? "lineTo" : "moveTo"](x, y);
}

export function circle(pen: CanvasRenderingContext2D, [x, y]: Point, radius: number): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

const painters: Record<Mark["kind"], (stage: Stage, mark: Mark, points: Point[][]) => void> = {
  dots({ pen }, { size = 3.5 }, points) {
    for (const point of points.flat()) {
      circle(pen, point, size);
      pen.fill();
    }
  },
  rings({ pen }, { size = 7 }, points) {
    for (const point of points.flat()) {
      circle(pen, point, size);
      pen.stroke();
    }
  },
  crosses({ pen }, { size = 4 }, points) {
    for (const [x, y] of points.flat())
      for (const tilt of [size, -size])
        trace(pen, [
          [x - size, y - tilt],
          [x + size, y + tilt],
        ]);
    pen.stroke();
  },
  line({ pen }, mark, points) {
    for (const run of points) trace(pen, run);
    pen.stroke();
    if (!mark.glow) return;
    pen.globalAlpha *= 0.14;
    pen.lineWidth += 8;
    pen.stroke();
  },
  area({ pen }, _, points) {
    for (const run of points) trace(pen, run);
    pen.fill();
  },
  band(stage, mark, points) {
    const others = runs(stage, mark, mark.to);
    points.forEach(
      (run, index) => void trace(stage.pen, [...run, ...(others[index] ?? []).reverse()]),
    );
    stage.pen.fill();
  },
  sticks(stage, mark, points) {
    const ends = runs(stage, mark, mark.to).flat();
    stage.pen.lineCap = "butt";
    // One path for each: rasterising a single path of hundreds of strokes is far slower.
    points.flat().forEach((point, index) => {
      stage.pen.beginPath();
      trace(stage.pen, [point, ends[index] ?? point]);
      stage.pen.stroke();
    });
  },
  rule({ pen, x, top, bottom }, mark) {
    const at = x(mark.x[0] ?? 0);
    trace(pen, [
      [at, top],
      [at, bottom],
    ]);
    pen.stroke();
  },
};

export function paintMark(stage: Stage, mark: Mark): void {
  const { pen } = stage;
  let ink: string | CanvasGradient;
  if (mark.colour === "ramp") {
    ink = pen.createLinearGradient(stage.x(0), 0, stage.x(1), 0);
    for (const tau of [0.1, 0.5, 0.9]) ink.addColorStop(tau, stage.colour(tau));
  } else ink = stage.colour(mark.colour);
  pen.fillStyle = pen.strokeStyle = ink;
  pen.globalAlpha = mark.alpha ?? 1;
  pen.lineWidth = mark.width ?? 1.6;
  pen.lineJoin = "round";
  pen.lineCap = mark.dash ? "butt" : "round";
  pen.setLineDash(mark.dash ?? []);
  pen.beginPath();
  painters[mark.kind](stage, mark, runs(stage, mark));
}
