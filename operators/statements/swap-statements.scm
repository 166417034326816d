; Swaps two neighbouring statements, of which one is a call. A survivor says that no test depends on their order.
; Example: `save(); notify();` becomes `notify(); save();`

([(sequence (effect . [(call) (await)]) @first @mutate . (effect) @second @mutate)
  (sequence (effect . [(assignment) (compound_assignment) (update)]) @first @mutate . (effect . [(call) (await)]) @second @mutate)]
 (#replace! "{second|terminated}{then}{first|terminated}"))
