"""How deep cascades go under random play, beside the published table. The tests run its smaller boards."""

from tests.games.test_simulate import PUBLISHED, settled_depths


def main():
    for rows, cols, kinds, mean, _, past_ten in PUBLISHED:
        depths = settled_depths(rows, cols, kinds)
        line = f"  {rows}×{cols}, {kinds} kinds: {depths.mean():.2f} rounds a move (published: {mean})"
        if past_ten:
            line += f", and {(depths > 10).mean():.2%} past ten (published: {past_ten:.2%})"
        print(line)
