#!/usr/bin/env python3
"""Time one run over all of each project in bench/large. `race.py bench/large/*` races the peers on a part of each."""

import recipes
from measure import BENCH, breakdown, build, judge, table


def main() -> None:
    parser = recipes.parser(__doc__)
    parser.set_defaults(recipes=sorted((BENCH / "large").iterdir()))
    options = parser.parse_args()
    build()
    rows = []
    for recipe in recipes.chosen(options):
        run = judge(recipe.prepare(), [*recipe.whole, "--test-command", recipe.test])
        rows.append([recipe.name, f"{run.mutants:,}", f"{run.seconds:.0f}", *breakdown(run)])
    table(["project", "mutants", "seconds", "by phase", "rungs", "polymut's peak MB"], rows)


if __name__ == "__main__":
    main()
