/** The stylesheet's colours, for canvases. */
import type { Colour } from "./scene";

export type Scheme = "light" | "dark";
export type Palette = (colour: Colour) => string;

export const darkMode = matchMedia("(prefers-color-scheme: dark)");
export const font = (size: number, weight = 450) =>
  `${weight} ${size}px Inter, system-ui, sans-serif`;

const resolved = new Map<string, string>();

export function palette(scheme: Scheme = darkMode.matches ? "dark" : "light"): Palette {
  return (colour) => {
    const key = `${scheme} ${colour}`;
    if (!resolved.has(key)) {
      const probe = document.body.appendChild(document.createElement("span"));
      probe.style.colorScheme = scheme;
      if (typeof colour === "number") {
        probe.className = "tau";
        probe.style.setProperty("--t", String(colour));
      } else probe.style.color = `var(--${colour})`;
      resolved.set(key, getComputedStyle(probe).color);
      probe.remove();
    }
    return resolved.get(key) as string;
  };
}
