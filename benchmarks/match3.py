"""Moves a second on 8×8 with four kinds: list the legal moves, choose one, swap and settle."""

import random

import geokit as gk
from benchmarks.timing import ask_peers, best_of


def play(moves):
    rng, game = random.Random(1), gk.Match3(seed=1)
    for _ in range(moves):
        game.swap(*rng.choice(gk.legal_moves(game.board)))


def main():
    peer = ask_peers("match3", ["tile-match-gym==1.0.6"])
    print(f"  tile-match-gym: {peer:,.0f} moves a second")
    for name, moves, job in (
        ("Match3", 1000, lambda: play(1000)),
        ("simulate", 4096 * 50, lambda: gk.simulate(4096, 50, 1)),
    ):
        rate = moves / best_of(job)
        print(f"  {name}: {rate:,.0f} moves a second, {rate / peer:.1f}×")
