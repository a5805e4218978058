import { format } from "d3-format";
import { scaleLinear, scaleLog, scaleUtc } from "d3-scale";
import type { Axis } from "./scene";

export interface Scale {
  (value: number): number;
  invert(pixel: number): number;
}

const DAY = 86_400_000;

export function scale(axis: Axis, from: number, to: number): Scale {
  return (axis.scale === "log" ? scaleLog() : scaleLinear()).domain(axis.domain).range([from, to]);
}

/** About `count` ticks, with their labels. */
export function ticks(axis: Axis, count: number): [number, string][] {
  if (axis.ticks) return axis.ticks;
  if (axis.scale === "date") {
    const time = scaleUtc().domain(axis.domain.map((day) => day * DAY));
    const dates = time.ticks(count);
    const days = (axis.domain[1] - axis.domain[0]) / Math.max(dates.length, 1);
    const style =
      days > 300 ? "%Y" : days > 25 ? "%b %Y" : days > 0.9 ? "%-d %b %Y" : "%-d %b %H:%M";
    const label = time.tickFormat(count, style);
    return dates.map((date) => [Number(date) / DAY, label(date)]);
  }
  const [low, high] = axis.domain;
  if (axis.scale === "log" && high / low > 8) {
    const log = scaleLog().domain(axis.domain);
    const [wanted, label] = [log.tickFormat(count + 1), format(",~g")];
    return log.ticks(count + 1).flatMap((at) => (wanted(at) ? [[at, label(at)]] : []));
  }
  const linear = scaleLinear().domain(axis.domain);
  const size = Math.max(-low, high);
  const years = low > 1000 && high < 2200;
  const style =
    size >= 1e13 || size < 1e-4 ? "~e" : size >= 1e6 && size < 1e9 ? "~s" : years ? "~f" : ",~f";
  const label = linear.tickFormat(count, style);
  return linear.ticks(count).map((at) => [at, at ? label(at) : "0"]);
}
