; Whether a switch can stand at a node depends on its type and its constness, with and without the mutant,
; so the type checker names the hosts: see adapters/go/analyse.
((_expression) @switch.condition (#fact? @switch.condition "condition"))
((_expression) @switch.value (#fact? @switch.value "value"))
((statement_list (_) @switch.statement) (#fact? @switch.statement "statement"))
([(assignment_statement) (inc_statement) (dec_statement) (expression_statement) (send_statement)] @switch.clause
 (#fact? @switch.clause "clause"))
((block) @switch.block (#fact? @switch.block "block"))
((block . "{" @stand) @switch.body (#fact? @switch.body "body"))
((block . "{" @stand) @switch.procedure (#fact? @switch.procedure "procedure"))

(for_statement body: (block) @always.turn)
(goto_statement) @always.turn

(raw_string_literal) @verbatim
([(statement_list (_) @terminated) (field_declaration_list (_) @terminated) (interface_type (_) @terminated)
 (var_spec_list (_) @terminated) (const_declaration "(" (_) @terminated) (type_declaration "(" (_) @terminated)]
 (#not-kind? @terminated "comment"))

[(function_declaration body: (block . "{" @stand) @entry.entry) (method_declaration body: (block . "{" @stand) @entry.entry)
 (func_literal body: (block . "{" @stand) @entry.entry)]
((function_declaration name: (_) @with.name body: (_) @with.body) @free (#not-any-of? @with.name "init" "main"))

; Explaining survivors.
((binary_expression left: (_) @with.left right: (_) @with.right) @probe.compared (#fact? @probe.compared "compared"))
((binary_expression left: (_) @with.left right: (_) @with.right) @probe.computed (#fact? @probe.computed "computed"))
((binary_expression left: (_) @with.left right: (_) @with.right) @probe.tested (#fact? @probe.tested "tested"))

[(interpreted_string_literal) (raw_string_literal)] @literal
