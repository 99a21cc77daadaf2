"""N-grams of a monolingual corpus, and how strongly their words attract each other."""
