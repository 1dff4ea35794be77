"""usage: banks.py FILE

Holds `run` and `analyze` to conflict degrees that were worked out on paper from the published
phases, and then to a plain count over those phases on seeded strides and swizzles.
"""

import collections
import json
import random
import subprocess
import sys
from pathlib import Path


def runs(length, lanes=64):
    return [range(first, first + length) for first in range(0, lanes, length)]


def listed(text, lanes=64):
    ends = [[map(int, part.split("-")) for part in phase.split()] for phase in text.split(";")]
    half = [[lane for low, high in phase for lane in range(low, high + 1)] for phase in ends]
    return [[lane + base for lane in phase] for base in range(0, lanes, 32) for phase in half]


EIGHTS = "0-3 20-23; 4-7 16-19; 8-11 28-31; 12-15 24-27"
SIXTEENS = "0-3 12-15 20-27; 4-11 16-19 28-31"
PUBLISHED = {
    ("gfx942", "read", 4): (32, runs(32)), ("gfx942", "read", 8): (32, runs(16)),
    ("gfx942", "read", 16): (32, listed(EIGHTS)), ("gfx942", "write", 16): (32, runs(8)),
    ("gfx950", "read", 4): (64, runs(64)), ("gfx950", "read", 8): (64, runs(32)),
    ("gfx950", "read", 12): (32, listed(EIGHTS)), ("gfx950", "read", 16): (64, listed(SIXTEENS)),
    ("gfx950", "write", 8): (32, runs(16)),
    ("gfx1100", "read", 4): (32, runs(32, 32)), ("gfx1100", "read", 8): (32, runs(16, 32)),
    ("gfx1100", "read", 16): (32, listed(EIGHTS, 32)),
    ("gfx1201", "read", 4): (32, runs(32, 32)), ("gfx1201", "read", 8): (32, runs(16, 32)),
    ("gfx1201", "read", 16): (32, runs(8, 32)),
}

# A lane's address is row * pitch + (column ^ row & swizzle) * width, in a tile of so many rows.
Tile = collections.namedtuple("Tile", "rows pitch swizzle width")
ON_PAPER = {
    ("gfx942", "read", 4): {Tile(64, 0, 0, 0): 1, Tile(64, 4, 0, 0): 1, Tile(64, 8, 0, 0): 2,
                            Tile(64, 128, 0, 0): 32, Tile(64, 132, 0, 0): 1},
    ("gfx950", "read", 4): {Tile(64, 8, 0, 0): 2, Tile(64, 128, 0, 0): 32, Tile(64, 256, 0, 0): 64},
    ("gfx942", "read", 8): {Tile(16, 128, 0, 8): 16, Tile(16, 136, 0, 8): 1,
                            Tile(16, 128, 15, 8): 1, Tile(16, 128, 7, 8): 2},
    # Lanes 0-3 share a phase with 20-23, so padding by one access is no cure.
    ("gfx942", "read", 16): {Tile(64, 16, 0, 0): 1, Tile(16, 128, 0, 16): 4,
                             Tile(16, 144, 0, 16): 2, Tile(16, 128, 7, 16): 1},
    ("gfx1201", "read", 16): {Tile(16, 128, 0, 16): 8, Tile(16, 144, 0, 16): 1},
    ("gfx950", "read", 16): {Tile(64, 16, 0, 0): 1, Tile(32, 256, 0, 16): 16},
}


def address(tile, lane):
    column, row = divmod(lane, tile.rows)
    return row * tile.pitch + (column ^ row & tile.swizzle) * tile.width


def count(access, tile):
    banks, phases = PUBLISHED[access]
    words = [{address(tile, lane) // 4 + i for lane in phase for i in range(access[2] // 4)}
             for phase in phases]
    return [max(collections.Counter(word % banks for word in each).values()) for each in words]


def code(access, tile):
    cpu, verb, size = access
    data = f"v[4:{3 + size // 4}]"
    return (f"v_and_b32 v1, {tile.rows - 1}, v0\n"
            f"v_lshrrev_b32 v2, {tile.rows.bit_length() - 1}, v0\n"
            f"v_and_b32 v3, {tile.swizzle}, v1\nv_xor_b32 v2, v2, v3\n"
            f"v_mul_u32_u24 v1, {tile.pitch}, v1\nv_mad_u32_u24 v1, v2, {tile.width}, v1\n"
            + (f"ds_read_b{8 * size} {data}, v1\n" if verb == "read"
               else f"ds_write_b{8 * size} v1, {data}\n") + "s_waitcnt lgkmcnt(0)\n")


def conflicts(report):
    if isinstance(report, dict) and "conflicts" in report:
        return report["conflicts"]
    parts = report.values() if isinstance(report, dict) else report if type(report) is list else []
    return [conflict for part in parts for conflict in conflicts(part)]


rng, path, degrees = random.Random(1), Path(sys.argv[1]), set()
for access in PUBLISHED:
    unit = 16 if access[2] == 12 else access[2]
    paper = ON_PAPER.get(access, {})
    tiles = [*paper] + [Tile(rng.choice([4, 16, 32, 64]), unit * rng.choice([*range(20), 16, 32]),
                             rng.choice([0, 0, 1, 3, 6, 7, 15]), unit) for _ in range(40)]
    path.write_text("".join(code(access, tile) for tile in tiles))
    lanes = sum(map(len, PUBLISHED[access][1]))
    for command in (["run", f"--shape={lanes}"], ["analyze"]):
        found = conflicts(json.loads(subprocess.check_output(
            ["iglp", *command, path, "--mcpu", access[0], "--format=json"])))
        for tile, conflict in zip(tiles, found, strict=True):
            turns, what = count(access, tile), (command, access, tile, conflict)
            assert conflict["degree"] == max(turns) == paper.get(tile, max(turns)), what
            assert abs(conflict["factor"] - sum(turns) / len(turns)) < 0.01, what
            assert not conflict["phases_assumed"], what
            if conflict["degree"] > 1:
                banks, phases = PUBLISHED[access]
                lanes = set(conflict["lanes"])
                assert len(lanes) == max(turns) and any(lanes <= set(each) for each in phases), what
                assert set.intersection(*({(address(tile, lane) // 4 + i) % banks
                                           for i in range(access[2] // 4)} for lane in lanes)), what
            degrees.add(conflict["degree"])
assert degrees >= {1, 2, 3, 4, 8, 16, 32, 64}, degrees
