/** Draws the plot and the readouts. */
import { effect } from "@preact/signals-core";
import { html } from "lit-html";
import { drawChart } from "../plot/chart";
import { type Mark, type Point, pointMark } from "../plot/scene";
import { announce, byId, mount } from "../ui/dom";
import { fitted, stale } from "./fits";
import { descent, replayMarks } from "./replay";
import { axes, data, gesture, selected, switches, touched } from "./state";

/** Each stick's thickness is what a unit of it costs: τ above the line, 1 − τ below. */
function sticks(points: readonly Point[], [intercept, slope]: Point, tau: number): Mark[] {
  const height = (point: Point) => intercept + slope * point[0];
  return [true, false].map((above) => {
    const side = points.filter((point) => point[1] > height(point) === above);
    const width = 0.4 + (points.length > 200 ? 1.4 : 3) * (above ? tau : 1 - tau);
    return pointMark("sticks", side, { to: side.map(height), colour: tau, width, alpha: 0.55 });
  });
}

function marks(): Mark[] {
  const { points } = data.value;
  const { frame, tau } = fitted.value;
  const faded = (mark: Mark) => ({ ...mark, alpha: (mark.alpha ?? 1) * 0.2, label: null });
  const lines = frame.marks
    .filter((mark) => !mark.show || switches.value.band)
    .map((mark) => (stale.value || (descent.value && !mark.glow) ? faded(mark) : mark));
  const pick = (indices: (number | null)[]) => points.filter((_, index) => indices.includes(index));
  const matching = !stale.value && fitted.value.points.length === points.length;
  const size = points.length > 200 ? 2.8 : 4;
  return [
    ...(switches.value.sticks && frame.coef && !stale.value ? sticks(points, frame.coef, tau) : []),
    ...lines,
    pointMark("dots", points, { size, alpha: 0.8 }),
    pointMark("rings", matching ? pick(frame.on) : [], {
      colour: tau,
      size: size + 3.5,
      width: 1.8,
    }),
    pointMark("dots", pick([selected.value]), { colour: "walk", size: 13, alpha: 0.25 }),
    pointMark("dots", pick([selected.value]), { colour: "walk", size: size + 1 }),
    ...replayMarks.value,
  ];
}

export function showPlayground(): void {
  effect(() => {
    const current = fitted.value.points === data.value.points;
    const stamp = current ? String(fitted.value.tau) : "stale";
    drawChart(byId("plot"), { ...axes.value, marks: marks(), gutter: true, stamp });
  });
  effect(() => {
    if (!descent.value) drawChart(byId("side-plot"), fitted.value.frame.loss);
  });
  effect(() => {
    const { sentence, note } = fitted.value.frame;
    byId("sentence").textContent = stale.value
      ? "Your points are kept. The lines will follow once Python is ready."
      : sentence;
    byId("note").textContent = stale.value ? "" : note;
    byId("readouts").classList.toggle("stale", stale.value);
    byId("hint").hidden = touched.value;
  });

  let speech = 0;
  effect(() => {
    const { sentence } = fitted.value.frame;
    clearTimeout(speech);
    if (!gesture.value && touched.peek()) speech = setTimeout(announce, 600, sentence);
  });

  mount("coefficient-rows", () =>
    fitted.value.frame.rows.map(
      ({ tau, cells }, index) => html`<tr class=${index ? "" : "active"}>
        <th scope="row" class=${tau ? "tau" : ""} style="--t: ${tau ?? 0}">${tau ? `τ ${tau}` : "OLS"}</th>
        ${cells.map((text) => html`<td>${text}</td>`)}
      </tr>`,
    ),
  );
}
