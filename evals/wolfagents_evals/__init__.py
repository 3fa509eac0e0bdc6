"""Eval suites, tournaments and benchmarks. Private: use the command line."""
