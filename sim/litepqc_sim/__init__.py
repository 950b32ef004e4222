"""Simulators and models of LitePQC. Only the modules `driver` and `runner` are public."""
