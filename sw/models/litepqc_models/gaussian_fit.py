"""Whether samples follow a discrete Gaussian."""

import numpy as np

from litepqc_models.lattice_model import Ints


def is_gaussian(samples: Ints, sigma: float) -> bool:
    """Chi-squared out to 3.5 sigma, over single values or, for a wide one, runs of them."""
    run = max(1, int(sigma / min(16, np.sqrt(len(samples)) / 8)))
    reach = int(3.5 * sigma / run)
    bins = np.arange(-reach, reach + 1)
    density = np.exp(-((bins * run + (run - 1) / 2) ** 2) / (2 * sigma**2))
    expected = len(samples) * run * density / (sigma * np.sqrt(2 * np.pi))
    places = samples // run + reach
    found = np.bincount(places[(places >= 0) & (places < len(bins))], minlength=len(bins))
    counted = expected >= 5  # below that, the statistic has a longer tail than chi-squared
    chi_squared = ((found - expected) ** 2 / expected)[counted].sum()
    fits = chi_squared < counted.sum() + 5 * np.sqrt(2 * counted.sum())
    return bool(fits and abs(samples.std() / sigma - 1) < 3.2 / np.sqrt(len(samples)))
