"""Mail coming in: from bytes at a door to a move in a game.

A reply is read in steps. `mime`, `markup` and `letter` give its text as its writer saw it, and
`quotes` what was typed. `lines` tells what each line would be, and `parts` where the sign-off
starts. `slips` refuses what is doubtful, and `requests` gives what is asked. The time that this
takes must stay in proportion to the size of the mail.

Known limits:

- Farewells, doubts, yes and no are known only from the lists in `cues` and `consent`, and from the
  player's language. Only English sentences are paraphrased.
- Below a quote without marks, nothing is read if orders stand above it too.
- If a forwarder changes the body of a mail's second copy, its orders still play once, but its
  other words are carried out twice.
"""
