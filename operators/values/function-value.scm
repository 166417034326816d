; Makes a whole function give a plain value of its declared type. A survivor says that no test checks its result.
; Example: the body of `fn len(&self) -> usize` becomes `0`
; Languages: -javascript typescript

((function returns: (_) @type body: (block (statement)+ @mutate))
 (#language? -rust)
 (#not-kind? @type block)
 (#replace! "return {type|values}{statement-end}"))

((function_item returns: (_) @type body: (block (statement)+ @mutate)) (#replace! "{type|values}"))

((function_item !return_type body: (block (statement)+ @mutate @removed)) (#set! variant unit) (#replace! "()"))
