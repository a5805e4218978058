"""Stands in for Pyodide's event loop. See ../asyncio.py."""


def _initialize_event_loop() -> None:
    pass
