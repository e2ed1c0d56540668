"""Functions that each make `count` small writes to a container of `size` items."""

import array
import heapq
import queue
from collections import deque

import numpy as np


def store(size, count):
    items = [0] * size
    for i in range(count):
        items[i % size] = i


def swap(size, count):
    items = list(range(size))
    for i in range(count):
        items[i % size], items[len(items) - 1] = items[len(items) - 1], items[i % size]


def swap_in_rows(size, count):
    grid = [list(range(size // 10)) for _ in range(10)]
    for i in range(count):
        grid[i % 10][0], grid[0][i % 10] = grid[0][i % 10], grid[i % 10][0]


def swap_in_a_dict(size, count):
    table = dict(enumerate(range(size)))
    for i in range(count):
        table[0], table[i % size] = table[i % size], table[0]


def move(size, count):
    waiting, done = deque(range(size + count)), list(range(size))
    for _ in range(count):
        done.append(waiting.popleft())


def heap_push(size, count):
    heap = list(range(size))
    for i in range(count):
        heapq.heappush(heap, -i)


def heap_pop(size, count):
    heap = list(range(size + count))
    for _ in range(count):
        heapq.heappop(heap)


def priority_queue(size, count):
    best = queue.PriorityQueue()
    best.queue.extend(range(size))
    for i in range(count // 2):
        best.put(-i)
        best.get()


def numpy_cell(size, count):
    table = np.zeros((10, size // 10))
    for i in range(count):
        table[i % 10, 3] = i


def numpy_row_then_cell(size, count):
    table = np.zeros((10, size // 10))
    for i in range(count):
        table[i % 10][3] += 1


def numpy_swap(size, count):
    items = np.arange(size)
    for i in range(count):
        items[0], items[i % size] = items[i % size], items[0]


def byte(size, count):
    sieve = bytearray(size)
    for i in range(count):
        sieve[i % size] = 1


def array_item(size, count):
    numbers = array.array("i", range(size))
    for i in range(count):
        numbers[i % size] += 1


WRITERS = [store, swap, swap_in_rows, swap_in_a_dict, move, heap_push, heap_pop, priority_queue]
WRITERS += [numpy_cell, numpy_row_then_cell, numpy_swap, byte, array_item]
