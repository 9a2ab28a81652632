"""The runner of the conformance suite. It needs Python 3.9, and nothing else."""
