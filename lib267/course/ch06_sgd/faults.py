"""Declare many mistakes that are variations on one function."""

from collections.abc import Callable
from functools import partial
from typing import Any

from lib267.exercises import Mistake


def variants(faulty: Callable[..., Any], **messages: str) -> list[Mistake]:
    """One mistake for each fault that `faulty` can be asked to commit."""
    return [Mistake(name, partial(faulty, fault=name), text) for name, text in messages.items()]
