/** Words beside the marks, moved apart so that they never overlap. */
import { runs, type Stage } from "./marks";
import type { Mark, Point } from "./scene";
import { font } from "./theme";

const LINE = 14;
export const LABEL_FONT = font(12, 600);

export const clamp = (value: number, low: number, high: number) =>
  Math.min(Math.max(value, low), high);

export function paintLabels(stage: Stage, marks: readonly Mark[]): void {
  const { pen, top, bottom } = stage;
  pen.font = LABEL_FONT;
  pen.textBaseline = "middle";
  pen.textAlign = "left";
  const ends = marks
    .filter((mark) => mark.label)
    .map((mark) => ({ mark, y: runs(stage, mark).at(-1)?.at(-1)?.[1] ?? top }))
    .sort((a, b) => a.y - b.y);
  let limit = -Infinity;
  for (const end of ends) limit = end.y = Math.max(clamp(end.y, top, bottom), limit + LINE);
  limit = bottom + LINE;
  for (const end of ends.reverse()) {
    limit = Math.min(end.y, limit - LINE);
    pen.fillStyle = stage.colour(end.mark.colour);
    pen.fillText(end.mark.label ?? "", stage.right + 7, limit);
  }

  const taken: { x: number; y: number; half: number }[] = [];
  pen.textAlign = "center";
  pen.strokeStyle = stage.colour("paper");
  pen.lineWidth = 4;
  for (const mark of marks) {
    const points = mark.tag ? runs(stage, mark).flat() : [];
    if (!mark.tag || !points.length) continue;
    const peak = points.reduce((best: Point, point) => (point[1] < best[1] ? point : best));
    const half = pen.measureText(mark.tag).width / 2 + 3;
    const x = clamp(peak[0], stage.left + half, stage.right - half);
    let y = mark.kind === "rule" ? top + 8 : clamp(peak[1] - 14, top + 6, bottom - 8);
    while (taken.some((o) => Math.abs(o.x - x) < o.half + half && Math.abs(o.y - y) < LINE)) y += 2;
    taken.push({ x, y, half });
    pen.fillStyle = stage.colour(mark.colour === "dot" ? "ink" : mark.colour);
    pen.strokeText(mark.tag, x, y);
    pen.fillText(mark.tag, x, y);
  }
}
