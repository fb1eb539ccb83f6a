"""Play the corpus in the uncompiled engine, and compare every value with Chocolate Doom's.

    python benchmarks/uncompiled.py PYTHON [--only TEXT]

PYTHON is the interpreter for the engine's source. CPython takes hours. PyPy 3.11, such as Debian
13's `pypy3`, takes minutes, and gets lists in place of librt's vectors, which it cannot load.
"""

import argparse
import array
import pickle
import struct
import subprocess
import sys
import types
from importlib.util import find_spec
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "harness"
TICS_PER_BATCH = 2048


def stand_in_for_librt() -> None:
    class Vec:
        def __class_getitem__(cls, _):
            return lambda items=(), capacity=0: list(items)

    vecs = {
        "vec": Vec,
        "append": lambda items, item: items.append(item) or items,
        "extend": lambda items, more: items.extend(more) or items,
        "pop": lambda items, at=-1: (items, items.pop(at)),
    }
    # Only snapshots need the other three.
    strings = dict.fromkeys(("BytesWriter", "read_i32_le", "write_i32_le"))
    strings["read_i16_le"] = lambda data, at: struct.unpack_from("<h", data, at)[0]
    for name, members in {"librt": {}, "librt.vecs": vecs, "librt.strings": strings}.items():
        sys.modules[name] = types.ModuleType(name)
        vars(sys.modules[name]).update(members)


def serve(libraries: str) -> None:
    """For each pickled case on stdin, its packed rows on stdout."""
    sys.path[:0] = [str(SOURCE)]
    sys.path.append(libraries)
    if sys.implementation.name != "cpython":
        stand_in_for_librt()
    from ticdiff.engine.observe import playback
    from ticdiff.targets.engine_setup import new_game

    assert playback.__file__.endswith(".py")
    while sys.stdin.buffer.peek(1):
        case = pickle.load(sys.stdin.buffer)
        played, rows = playback.Playback(new_game(case), case.demo), array.array("I")
        played.game.start()
        for tic in range(0, case.demo.tics, TICS_PER_BATCH):
            played.record_to(tic + TICS_PER_BATCH, None)
            rows.extend([value & 0xFFFFFFFF for value in played.take_rows()[0]])
        pickle.dump(rows.tobytes(), sys.stdout.buffer)
        sys.stdout.buffer.flush()


def main() -> int:
    from corpus import corpus, iwad_demos, target

    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("python")
    parser.add_argument("--only", default="", help="demos whose names hold this text")
    options = parser.parse_args()
    entries = [entry for entry in corpus() + iwad_demos() if options.only in entry.listing.name]
    libraries = Path(find_spec("mypy_extensions").origin).parent
    command, agreed = [options.python, __file__, "--serve", str(libraries)], 0
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as engine:
        for entry in entries:
            case = entry.case()
            pickle.dump(case, engine.stdin)
            engine.stdin.flush()
            rows = target("chocolate").play(case).rows
            if pickle.load(engine.stdout) == rows.packed(0, len(rows)):
                agreed += 1
            else:
                print(f"{entry.listing.name} differs", flush=True)
    print(f"{agreed} of {len(entries)} demos agree.")
    return 0 if entries and agreed == len(entries) else 1


if __name__ == "__main__":
    sys.exit(serve(sys.argv[2]) if sys.argv[1:2] == ["--serve"] else main())
