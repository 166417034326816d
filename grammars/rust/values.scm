; Values of a type, as it is written. The first pattern that fits wins.

((unit_type) @mutate (#replace! "()"))
((_) @mutate (#eq? @mutate "bool") (#replace! "true") (#replace! "false"))
((_) @mutate (#eq? @mutate "String") (#replace! "String::new()") (#replace! "\"xyzzy\".into()"))
([(primitive_type) @_text (reference_type type: (_) @_text)] @mutate
 (#eq? @_text "str")
 (#replace! "\"\"") (#replace! "\"xyzzy\""))
((primitive_type) @mutate (#match? @mutate "^u") (#replace! "0") (#replace! "1"))
((primitive_type) @mutate (#match? @mutate "^i") (#replace! "0") (#replace! "1") (#replace! "-1"))
((primitive_type) @mutate (#match? @mutate "^f") (#replace! "0.0") (#replace! "1.0") (#replace! "-1.0"))
((_) @mutate (#match? @mutate "^(\\w+::)*NonZero(U\\w+|<u\\w+>)$") (#replace! "1.try_into().unwrap()"))
((_) @mutate (#match? @mutate "^(\\w+::)*NonZero(I\\w+$|<)")
 (#replace! "1.try_into().unwrap()") (#replace! "(-1).try_into().unwrap()"))

((generic_type type: (_) @_name type_arguments: (_ (_type) @inner)) @mutate
 (#match? @_name "\\bResult$")
 (#replace! "Ok({inner|values})"))
((_) @mutate (#match? @mutate "^(\\w+::)*Result$") (#replace! "Ok(Default::default())"))
((_) @mutate (#match? @mutate "^(\\w+::)*HttpResponse$") (#replace! "HttpResponse::Ok().finish()"))
((generic_type type: (_) @_name type_arguments: (_ (_type) @inner)) @mutate
 (#match? @_name "\\bOption$")
 (#replace! "None") (#replace! "Some({inner|values})"))
((generic_type type: (_) @_name type_arguments: (_ (_type) @inner)) @mutate
 (#match? @_name "\\bVec$")
 (#replace! "vec![]") (#replace! "vec![{inner|values}]"))
((generic_type type: (_) @_name type_arguments: (_ (_type) @inner)) @mutate
 (#match? @_name "\\bCow$")
 (#replace! "Cow::Borrowed({inner|values})") (#replace! "Cow::Owned({inner|values}.to_owned())"))
((generic_type type: (_) @name type_arguments: (_ . (_type) @inner .)) @mutate
 (#match? @name "\\b(Box|Cell|RefCell|Arc|Rc|Mutex)$")
 (#replace! "{name}::new({inner|values})"))
((generic_type type: (_) @name type_arguments: (_ . (_type) @inner .)) @mutate
 (#match? @name "\\b(BinaryHeap|BTreeSet|HashSet|LinkedList|VecDeque)$")
 (#replace! "{name}::new()") (#replace! "{name}::from_iter([{inner|values}])"))
((generic_type type: (_) @name type_arguments: (_ . (_type) @key . (_type) @value .)) @mutate
 (#match? @name "\\b(BTreeMap|HashMap)$")
 (#replace! "{name}::new()") (#replace! "{name}::from_iter([({key|values}, {value|values})])"))
((generic_type type: (_) @name type_arguments: (_ . (lifetime)* . (_type) @inner .)) @mutate
 (#replace! "{name}::new()") (#replace! "{name}::from_iter([{inner|values}])")
 (#replace! "{name}::new({inner|values})") (#replace! "{name}::from({inner|values})"))

((array_type element: (_) @inner length: (_) @length) @mutate (#replace! "[{inner|values}; {length}]"))
((reference_type type: (array_type element: (_) @inner !length)) @mutate
 (#replace! "Vec::leak(Vec::new())") (#replace! "Vec::leak(vec![{inner|values}])"))
((reference_type type: (_) @inner) @mutate (#replace! "Box::leak(Box::new({inner|values}))"))
((tuple_type (_)+ @items) @mutate (#replace! "({items|values})"))
((abstract_type trait: (generic_type type: (_) @_name type_arguments: (_ (type_binding type: (_) @inner)))) @mutate
 (#eq? @_name "Iterator")
 (#replace! "::std::iter::empty()") (#replace! "::std::iter::once({inner|values})"))
((bounded_type . (abstract_type) @first) @mutate (#replace! "{first|values}"))
([(abstract_type) (never_type)] @mutate (#replace! "no-value"))
((_) @mutate (#replace! "Default::default()"))
