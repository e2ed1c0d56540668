"""The keys that a user would press. Each move is made on a twin of the game too, which says what to expect."""

ARROWS = {(-1, 0): "ArrowUp", (0, 1): "ArrowRight", (1, 0): "ArrowDown", (0, -1): "ArrowLeft"}


def keys_to_swap(twin):
    (row, col), (to_row, to_col) = move = twin.hint()
    twin.swap(*move)
    return ["ArrowUp", *["ArrowDown"] * row, *["ArrowRight"] * col, " ", ARROWS[to_row - row, to_col - col]]


def keys_to_finish_level(twin):
    keys, level = [], twin.level
    while twin.level == level:
        (row, col), (to_row, to_col) = twin.hint()[:2]
        keys.append(ARROWS[to_row - row, to_col - col])
        twin.move(keys[-1].removeprefix("Arrow").lower())
    return keys
