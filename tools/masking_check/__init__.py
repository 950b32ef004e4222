"""Checks of the masked hardware on its netlists. See docs/design/masking-check.md."""
