; Runs a call or an update twice. A survivor says that no test counts its effect.
; Example: `send(mail);` becomes `send(mail); send(mail);`

((effect . [(call) (await) (compound_assignment) (update)]) @mutate
 (#parent? @mutate sequence)
 (#not-kind? @mutate required)
 (#replace! "{mutate|terminated}{then}{mutate|terminated}"))
