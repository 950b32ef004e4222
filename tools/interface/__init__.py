"""The engine's interface, read from rtl/ and written in each language that uses it."""
