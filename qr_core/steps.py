"""Long work is a generator that yields its progress, from 0 to 1, and returns its result."""

from collections.abc import Generator
from time import perf_counter
from typing import TypeVar

T = TypeVar("T")
Steps = Generator[float, None, T]


def part(steps: Steps[T], start: float, share: float) -> Steps[T]:
    """Run steps as the given share of a larger piece of work."""
    while True:
        try:
            done = next(steps)
        except StopIteration as stop:
            result: T = stop.value
            return result
        yield start + share * done


def paced(steps: Steps[T], interval: float = 0.03) -> Steps[T]:
    """Yield at the start, at the end and about every `interval` seconds, never going back."""
    done = due = 0.0
    while True:
        if perf_counter() >= due:
            yield done
            due = perf_counter() + interval
        try:
            done = max(done, next(steps))
        except StopIteration as stop:
            result: T = stop.value
            yield 1.0
            return result


def finish(steps: Steps[T]) -> T:
    while True:
        try:
            next(steps)
        except StopIteration as stop:
            result: T = stop.value
            return result
