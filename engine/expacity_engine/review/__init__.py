"""A finished game gone through by the adviser: what each turn lost, and how lucky each draw was.

`assessing` does the work and gives `findings`, which know seats and no language. `report` turns
them into a document. docs/bots.md has the method, and how true it is.
"""
