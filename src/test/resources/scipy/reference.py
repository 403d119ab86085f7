"""Writes readings.csv and expected.csv in this folder. Needs NumPy, pandas and SciPy."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import integrate, signal

ROWS = 120
random = np.random.default_rng(13)


def meter():
    """Readings with resets, glitches and gaps, and the use that truly lay behind them."""
    used = np.cumsum(random.integers(0, 30, ROWS))
    used -= used[0]
    shown = used + 5000.0
    shown[40:] = used[40:] - used[39]
    shown[90:] = used[90:] - used[89]
    shown[[10, 11, 12, 60]] = 0
    shown[[25, 75]] = 7
    shown[[5, 13]] = np.nan
    counted = np.where(np.isin(np.arange(ROWS), [5, 10, 11, 12, 13, 25, 60, 75]), np.nan, used)
    return shown / 10, counted / 10


def filtered(values, kind, order):
    sos = signal.butter(order, 0.05, kind, fs=1, output="sos")
    start = signal.sosfilt_zi(sos) * values.iloc[0]
    return pd.Series(signal.sosfilt(sos, values, zi=start)[0], values.index)


times = pd.Timestamp("2024-01-01", tz="UTC") + pd.to_timedelta(
    np.cumsum(random.integers(1, 600, ROWS)), unit="s"
)
readings = pd.DataFrame(
    {"a": random.normal(230, 5, ROWS).round(3), "b": random.normal(-3, 9, ROWS).round(3)},
    times.rename("timestamp"),
)
readings = readings.mask(random.random(readings.shape) < 0.1)
readings.iloc[:2, 1] = np.nan
expected = pd.DataFrame(index=readings.index)
for name in "ab":
    values = readings[name].dropna()
    hours = (values.index - values.index[0]) / pd.Timedelta("1h")
    area = integrate.cumulative_trapezoid(values, hours, initial=0)
    expected[name + "_integral"] = pd.Series(area, values.index)
    expected[name + "_mean"] = values.rolling(5, min_periods=1).mean()
    expected[name + "_low"] = filtered(values, "lowpass", 5)
    expected[name + "_high"] = filtered(values, "highpass", 4)
readings["kwh"], expected["total"] = meter()
expected["delta"] = expected["total"].dropna().diff()

for name, table in {"readings": readings, "expected": expected}.items():
    path = Path(__file__).with_name(name + ".csv")
    table.to_csv(path, date_format="%Y-%m-%dT%H:%M:%SZ", float_format="%.13g")
