"""The benchmark of single steps, for any ring: the host's side of sw/firmware/kernels."""
