; What `default` leaves alone, with all that is inside it: code whose survivors seldom call for a test.

; The wording of an error.
((textual) @noise (#nearest? @noise throw function))

; Prose after a call's other arguments is a message.
((call arguments: (_ . (_) (string) @noise)) (#match? @noise "^\\w?.[A-Za-z][a-z]+( [A-Za-z-]{2,})+([ :.,!]|.$)"))

; Logging, and the branches and loops that do nothing else.
((call receiver: (_) @_logger name: (_) @_level) @logging
 (#match? @_logger "(?i)(^|[._])(log|logger|logging|console|tracer)$|Logger$|get_?logger\\([^()]*\\)$")
 (#any-of? @_level "log" "trace" "debug" "info" "warn" "warning" "error" "exception" "critical" "fatal"
   "fine" "finer" "finest" "severe" "isTraceEnabled" "isDebugEnabled" "isInfoEnabled" "isLoggable" "isEnabledFor"))
(effect . (logging) .) @logging
(block . (logging) .) @logging
(if consequence: (logging) !alternative) @logging
(logging) @noise

; How long to sleep.
((call name: (_) @_name arguments: (_) @noise) (#eq? @_name "sleep"))

; Capacity hints.
((effect (method_call name: (_) @_name)) @noise
 (#any-of? @_name "reserve" "reserve_exact" "shrink_to_fit" "ensureCapacity" "trimToSize"))

; Numbers that only tune speed or memory.
([(number) (binary left: (number) right: (number))] @fixed_number)
([(assignment target: (_) @_name value: (fixed_number) @noise) (variable_declarator name: (_) @_name value: (fixed_number) @noise)
  (const_item name: (_) @_name value: (fixed_number) @noise)]
 (#match? @_name "(?i)((load|growth|resize|cleanup)_?factor|buf(fer)?_?(size|capacity)|initial\\w*(size|capacity|length))$"))

; Notices of deprecation, and the code that words them.
((call name: (_) @_name arguments: (_ [(string) (keyword_argument value: (string))] @noise)) (#match? @_name "^_?deprecated?$"))
((function name: (_) @_name) @noise (#match? @_name "^_?deprecated?$"))

; Code that the team has taken out of its coverage, or says cannot run.
([(statement) (function) (case) (else_clause) (elif_clause) (except_clause) (catch_clause)] @noise
 (#comment? @noise "pragma: *no ?cover|(istanbul|c8|v8) ignore next|LCOV_EXCL_LINE"))
((throw) @impossible
 (#match? @impossible "(?i)\\b(unreachable|AssertionError|internal error|(should|can|must) ?(not|never) happen)\\b"))
((statement) @impossible (#match? @impossible "^assert [Ff]alse\\b"))
(block . (impossible) .) @impossible
[(impossible) (if consequence: (impossible) !alternative)] @noise

; A way out that its comment calls a shortcut gives what the long way gives.
((if consequence: [(return) @_exit (block . (return) @_exit .)] !alternative) @shortcut
 (#comment? @shortcut "(?i)\\b(fast[- ]?path|short[- ]?cut|short[- ]?circuit|optimi[sz]ation|for speed)\\b"))
((if consequence: [(return) @_exit (block . (return) @_exit .)] !alternative) @shortcut
 (#comment? @_exit "(?i)\\b(fast[- ]?path|short[- ]?cut|short[- ]?circuit|optimi[sz]ation|for speed)\\b"))
(shortcut condition: (_) @noise)
