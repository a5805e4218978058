/** What a chart is asked to draw. site/lab/bridge/scene.py makes these. */

/** A τ, or the name of a theme colour; "ramp" follows τ along the x axis. */
export type Colour = number | string;
/** null leaves a gap. */
export type Values = readonly (number | null)[];
export type Point = readonly [x: number, y: number];

export interface Axis {
  label: string;
  domain: [number, number];
  /** A date is a number of days since 1970. */
  scale?: "log" | "date";
  ticks?: [number, string][];
}

export interface Mark {
  kind: "dots" | "rings" | "crosses" | "line" | "band" | "area" | "sticks" | "rule";
  x: Values;
  y: Values;
  /** The other edge of a band, or the other ends of sticks. */
  to?: Values;
  colour: Colour;
  alpha?: number;
  width?: number;
  size?: number;
  dash?: number[];
  glow?: boolean;
  /** Written in the margin, at the line's right-hand end. */
  label?: string | null;
  /** Written just above the mark's highest point. */
  tag?: string;
  /** The switch that must be on for the mark to show. */
  show?: string;
}

export interface Scene {
  x: Axis;
  y: Axis;
  marks: readonly Mark[];
  title?: string;
  /** Keep room for labels even when there are none, so that the axes hold still. */
  gutter?: boolean;
  /** Copied to the canvas as data-stamp once it is painted. */
  stamp?: string;
}

export function pointMark(
  kind: Mark["kind"],
  points: readonly Point[],
  style: Partial<Mark>,
): Mark {
  return { kind, x: points.map((p) => p[0]), y: points.map((p) => p[1]), colour: "dot", ...style };
}

export function straight(coef: Point, x: Point, style: Partial<Mark>): Mark {
  return { kind: "line", x, y: x.map((at) => coef[0] + coef[1] * at), colour: "ink", ...style };
}
