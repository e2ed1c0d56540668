import random

from tile_match_gym.tile_match_env import TileMatchEnv

from benchmarks.timing import best_of

MOVES = 1000


def play():
    rng, env = random.Random(1), TileMatchEnv(8, 8, 4, MOVES + 1, [], [], seed=1)
    _, info = env.reset()
    for _ in range(MOVES):
        *_, info = env.step(rng.choice(info["effective_actions"]))


play()  # numba compiles on first use
print(MOVES / best_of(play))
