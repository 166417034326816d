; Calls a well-known method's opposite. The receiver's type is not checked.
; Example: `name.startsWith(prefix)` becomes `name.endsWith(prefix)`

((call name: (_) @part) @mutate (#set! variant extremes) (#swap! "min" "max") (#swap! "max" "min"))

((method_call name: (_) @part) @mutate (#set! variant rounding) (#swap! "floor" "ceil") (#swap! "ceil" "floor"))

((method_call name: (_) @part) @mutate
 (#language? javascript java)
 (#swap! "startsWith" "endsWith") (#swap! "endsWith" "startsWith")
 (#swap! "toLowerCase" "toUpperCase") (#swap! "toUpperCase" "toLowerCase"))

((method_call name: (_) @part) @mutate
 (#language? javascript)
 (#swap! "some" "every") (#swap! "every" "some")
 (#swap! "toLocaleLowerCase" "toLocaleUpperCase") (#swap! "toLocaleUpperCase" "toLocaleLowerCase")
 (#swap! "trimStart" "trimEnd") (#swap! "trimEnd" "trimStart"))

((method_call name: (_) @part) @mutate
 (#language? javascript)
 (#match? @part "^set")
 (#swap! "setDate" "setTime") (#swap! "setTime" "setDate") (#swap! "setUTCDate" "setTime")
 (#swap! "setFullYear" "setMonth") (#swap! "setMonth" "setFullYear")
 (#swap! "setHours" "setMinutes") (#swap! "setMinutes" "setHours")
 (#swap! "setSeconds" "setMilliseconds") (#swap! "setMilliseconds" "setSeconds")
 (#swap! "setUTCFullYear" "setUTCMonth") (#swap! "setUTCMonth" "setUTCFullYear")
 (#swap! "setUTCHours" "setUTCMinutes") (#swap! "setUTCMinutes" "setUTCHours")
 (#swap! "setUTCSeconds" "setUTCMilliseconds") (#swap! "setUTCMilliseconds" "setUTCSeconds"))

((method_call name: (_) @part) @mutate
 (#language? java)
 (#swap! "anyMatch" "allMatch") (#swap! "allMatch" "anyMatch") (#swap! "noneMatch" "anyMatch")
 (#swap! "stripLeading" "stripTrailing") (#swap! "stripTrailing" "stripLeading"))

((call name: (_) @part) @mutate (#language? python rust) (#swap! "any" "all") (#swap! "all" "any"))

((method_call name: (_) @part) @mutate
 (#language? python)
 (#swap! "startswith" "endswith") (#swap! "endswith" "startswith"))

((method_call name: (_) @part) @mutate
 (#language? python)
 (#set! variant text)
 (#swap! "lower" "upper") (#swap! "upper" "lower") (#swap! "lstrip" "rstrip") (#swap! "rstrip" "lstrip")
 (#swap! "find" "rfind") (#swap! "rfind" "find") (#swap! "ljust" "rjust") (#swap! "rjust" "ljust")
 (#swap! "index" "rindex") (#swap! "rindex" "index")
 (#swap! "removeprefix" "removesuffix") (#swap! "removesuffix" "removeprefix")
 (#swap! "partition" "rpartition") (#swap! "rpartition" "partition"))

; The two differ only with a limit.
((method_call name: (_) @part arguments: (_) @_arguments) @mutate
 (#language? python)
 (#set! variant text)
 (#kind? @_arguments with_limit)
 (#swap! "split" "rsplit") (#swap! "rsplit" "split"))

((method_call name: (_) @part) @mutate
 (#language? rust)
 (#swap! "starts_with" "ends_with") (#swap! "ends_with" "starts_with")
 (#swap! "to_lowercase" "to_uppercase") (#swap! "to_uppercase" "to_lowercase")
 (#swap! "to_ascii_lowercase" "to_ascii_uppercase") (#swap! "to_ascii_uppercase" "to_ascii_lowercase")
 (#swap! "trim_start" "trim_end") (#swap! "trim_end" "trim_start")
 (#swap! "strip_prefix" "strip_suffix") (#swap! "strip_suffix" "strip_prefix")
 (#swap! "is_some" "is_none") (#swap! "is_none" "is_some") (#swap! "is_ok" "is_err") (#swap! "is_err" "is_ok"))
