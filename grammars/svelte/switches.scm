; What Svelte's compiler reads as it is written. Runes are in JavaScript's file, since modules have them too.

; The names in a reactive statement decide when it runs, and in what order.
((labeled_statement label: (_) @_label) @unswitchable
  (#eq? @_label "$"))
