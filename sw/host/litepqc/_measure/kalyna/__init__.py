"""Correlation power analysis of Kalyna-128/128, after section 4.4 of Gerard's thesis."""
