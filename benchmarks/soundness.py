"""Many generated programs, each recorded and then held against a tracer that copies everything."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.player.recorder import generated, oracle


def main(mixed=400, each_theme=15):
    texts = [generated.program(seed) for seed in range(mixed)]
    texts += [generated.whole_theme(name, seed) for name in generated.THEMES for seed in range(each_theme)]
    wrong = 0
    with TemporaryDirectory() as folder:
        for number, text in enumerate(texts):
            path = Path(folder, f"program_{number}.py")
            path.write_text(text, encoding="utf-8")
            if mismatches := oracle.check(path, "main"):
                wrong += 1
                print(f"  program {number}, {mismatches[0]}")
    print(f"  {wrong} of {len(texts)} programs were recorded wrongly")
