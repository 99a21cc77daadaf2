"""Single uses of expressions: finding them, and telling literal from idiomatic ones."""
