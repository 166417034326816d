"""Print [file, line, type, old text, new text] for each mutant that the project's own mutmut makes of the given files."""

import json
import sys
from pathlib import Path

from mutmut.mutation import file_mutation, mutators

OPERATORS = list(mutators.mutation_operators)

rows = []
for file in sys.argv[1:]:
    # A mutation does not say which type made it, so each type is asked for alone.
    for kind in sorted(mutators.mutation_type_names):
        file_mutation.mutation_operators = [operator for operator in OPERATORS if operator[1] == kind]
        module, mutations, *skipped = file_mutation.create_mutations(file, Path(file).read_text())
        kept = file_mutation.combine_mutations_to_source(module, mutations, *skipped).source_span_by_mutant_name
        spans = set(kept.values())
        for mutation in mutations:
            if mutation.source_span in spans:
                nodes = (mutation.original_node, mutation.mutated_node)
                old, new = (module.code_for_node(node).lstrip("( \n") for node in nodes)
                rows.append([file, mutation.source_span.start_line, kind, old, new])
print(json.dumps(rows))
