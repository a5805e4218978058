"""The site's Python: `build` makes the site, and `bridge` answers its pages in the browser."""

from pathlib import Path

SITE = Path(__file__).parents[1]
