"""Skips each instruction of the boot ROM, and times its check: `make boot-faults`."""
