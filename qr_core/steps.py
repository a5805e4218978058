"""Long work is a generator that yields its progress, so that a page can show it and stop it."""

from collections.abc import Generator
from typing import TypeVar

Result = TypeVar("Result")
Steps = Generator[float, None, Result]


def finish(steps: Steps[Result]) -> Result:
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: Result = end.value
            return result


def part(steps: Steps[Result], index: int, count: int) -> Steps[Result]:
    """Run `steps` as one of `count` equal parts of a longer job."""
    while True:
        try:
            yield (index + next(steps)) / count
        except StopIteration as end:
            result: Result = end.value
            return result
