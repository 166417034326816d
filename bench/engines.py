#!/usr/bin/env python3
"""Time the fast engine on each real project, beside the plain engine's time as extrapolated from a sample."""

import os

import recipes
from measure import build, judge, table


def main() -> None:
    parser = recipes.parser(__doc__)
    parser.add_argument("--sample", type=int, default=20, help="about how many mutants the plain engine judges")
    options = parser.parse_args()
    build()

    rows = []
    for recipe in recipes.chosen(options):
        scope = [*recipe.scope, "--operators", "default"]
        fast = judge(recipe.prepare(), scope)
        shard = f"1/{-(-fast.mutants // options.sample)}"
        plain = judge(recipe.prepare(), [*scope, "--engine", "plain", "--shard", shard])
        # Each worker ends with one run that has no mutant.
        each = plain.phases["plain trials"] / (plain.mutants + (os.cpu_count() or 1))
        times = [f"{fast.seconds:.1f}", f"{each * fast.mutants:.0f}", f"{each * fast.mutants / fast.seconds:.0f}x"]
        rows.append([recipe.name, str(fast.mutants), str(fast.rungs.get("plain", 0)), *times, str(fast.own_mb)])
    table(["project", "mutants", "on the plain rung", "fast, s", "plain, s", "ratio", "polymut's peak MB"], rows)


if __name__ == "__main__":
    main()
