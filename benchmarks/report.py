"""Markdown for the figures, and their place in docs/benchmarks.md."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def ms(seconds):
    return f"{seconds * 1e3:,.0f}" if seconds >= 0.1 else f"{seconds * 1e3:.3g}"


def marked(text, met):
    """Figures that miss their goal are set in bold."""
    return text if met else f"**{text}**"


def publish(section, text):
    print(f"\n## {section}\n\n{text}\n", flush=True)
    page = DOCS / "benchmarks.md"
    opening, closing = f"<!-- {section} -->", f"<!-- /{section} -->"
    pattern = re.compile(f"{opening}.*?{closing}", re.DOTALL)
    page.write_text(
        pattern.sub(lambda _: f"{opening}\n{text}\n{closing}", page.read_text("utf-8")), "utf-8"
    )
