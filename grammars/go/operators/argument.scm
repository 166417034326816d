; Only what syntax shows to be a pointer, a function or an error can be `nil`.
((argument) @mutate (#match? @mutate "^(&|func\\b|err$)") (#replace! "null"))
