"""Answers to the exercises as students might write them. Each wrong one sits beside the name that it earns."""

from collections import defaultdict

RIGHT, WRONG = defaultdict(list), defaultdict(list)


def right(*exercises):
    def register(function):
        for exercise in exercises:
            RIGHT[exercise].append(function)
        return function

    return register


def wrong(exercise, mistake):
    return lambda function: WRONG[exercise, mistake].append(function) or function
