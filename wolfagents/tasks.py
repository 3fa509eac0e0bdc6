"""Runs work at the same time, without the `ExceptionGroup` that would reach a user."""

import asyncio
from collections.abc import Coroutine, Iterable
from typing import Any, TypeVar

T = TypeVar("T")


async def concurrently(work: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """The first error stops the rest, and is raised as itself."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(each) for each in work]
    except ExceptionGroup as stopped:
        raise stopped.exceptions[0] from stopped.exceptions[0].__cause__
    return [task.result() for task in tasks]
