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
