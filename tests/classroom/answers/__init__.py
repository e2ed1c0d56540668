"""Answers to the exercises as students might write them. Each wrong one sits beside the name that it earns."""

import pkgutil
from collections import defaultdict
from importlib import import_module

RIGHT, WRONG = defaultdict(list), defaultdict(list)


def right(*exercises):
    def register(function):
        for exercise in exercises:
            RIGHT[exercise].append(function)
        return function

    return register


def wrong(exercise, mistake):
    return lambda function: WRONG[exercise, mistake].append(function) or function


def load():
    """Import every topic's answers, which registers them."""
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")


load()
