"""Flips of the protected engine's control flip-flops, as docs/design/faults.md describes."""
