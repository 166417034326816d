; Writes to variables that outlive a call. The mutants of a function that holds one are `stateful`.

([(assignment target: (_) @_target) (compound_assignment target: (_) @_target) (update operand: (_) @_target)]
 @state_write
 (#declared? @_target static_name))

((method_call receiver: (_) @_receiver name: (_) @_name) @state_write
 (#declared? @_receiver static_name)
 (#match? @_name "^(add|append|clear|compute|decrement|delete|discard|extend|getAnd|increment|insert|merge|offer|poll|pop|push|put|register|remove|reverse|set|shift|sort|splice|unshift|update)"))
