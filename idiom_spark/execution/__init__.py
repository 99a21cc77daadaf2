"""How work runs on Spark: the session, kernels on Arrow batches, and the idioms that the stages share."""
