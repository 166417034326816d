; Blocks that the compiler does not need for a value, a way out or a variable's first value.
((block (statement)+) @emptiable (#parent? @emptiable procedure) (#not-contains? @emptiable first_value explicit_constructor_invocation))
((if consequence: (block (statement)+) @emptiable !alternative) (#not-contains? @emptiable first_value))
((block (statement)+) @emptiable
 (#parent? @emptiable if loop catch_clause finally_clause static_initializer)
 (#not-contains? @emptiable first_value return throw break))

; Evaluating it may do something.
([(call) (construction) (assignment) (compound_assignment) (update)] @active)
((expression) @active (#child? @active active) (#not-kind? @active function) (#set! upward))
