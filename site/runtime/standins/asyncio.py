"""Stands in for asyncio, which Pyodide imports as it starts, at a cost of some forty modules.

Every request from the page is a plain call, so nothing here ever needs an event loop.
"""


class InvalidStateError(Exception):
    pass


def get_event_loop() -> None:
    raise RuntimeError("This runtime has no event loop.")
