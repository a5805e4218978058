"""The solver's lead in every case, as an SVG dot chart."""

from math import isfinite, log2

LEFT, WIDTH, ROW, TOP = 190, 520, 19, 46


def draw(groups, path):
    def across(ratio):
        return round(LEFT + WIDTH * (min(max(log2(ratio), -1), 5) + 1) / 6, 1)

    bottom = TOP + ROW * len(groups)
    shapes = [
        '<rect width="100%" height="100%" fill="#fff"/>',
        '<text x="8" y="18" font-weight="600">Times faster than the fastest exact peer. '
        "A dot is a case; a bar is the goal.</text>",
    ]
    for ratio in (0.5, 1, 2, 4, 8, 16, 32):
        shapes.append(f'<path d="M{across(ratio)} {TOP - 6}V{bottom}" stroke="#e3e5ea"/>')
        shapes.append(
            f'<text x="{across(ratio)}" y="{TOP - 10}" text-anchor="middle">{ratio}×</text>'
        )
    for index, (group, members) in enumerate(groups.items()):
        down, goal = TOP + ROW * index + 9, members[0].goal
        shapes.append(f'<text x="{LEFT - 10}" y="{down + 4}" text-anchor="end">{group}</text>')
        if goal:
            shapes.append(
                f'<path d="M{across(goal)} {down - 8}v16" stroke="#1d2230" stroke-width="2"/>'
            )
        for ratio in filter(isfinite, (member.theirs / member.ours for member in members)):
            colour = "#1764ab" if ratio >= (goal or 0) else "#b84a00"
            shapes.append(
                f'<circle cx="{across(ratio)}" cy="{down}" r="4" fill="{colour}" opacity=".7"/>'
            )
    size = f'width="{LEFT + WIDTH + 24}" height="{bottom + 8}"'
    style = 'font-family="sans-serif" font-size="12" fill="#1d2230"'
    body = "\n".join(shapes)
    path.write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>\n{body}\n</svg>\n', "utf-8"
    )
