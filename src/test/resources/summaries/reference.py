# Makes the input and the expected results of SummariesAgreementTest.
# Run it in this folder, with pandas and SciPy installed: python reference.py
from decimal import Decimal

import numpy as np
import pandas as pd
from scipy import fft, signal

random = np.random.default_rng(13)
START = pd.Timestamp("2024-01-01", tz="UTC")


def save(table, name):
    table.to_csv(name + ".csv", index=False, date_format="%Y-%m-%dT%H:%M:%SZ", lineterminator="\n")


def seconds(offsets):
    return START + pd.to_timedelta(offsets, unit="s")


# Many trades share a second, sizes repeat, and the last minute has one trade.
trades = pd.DataFrame({"timestamp": seconds([*np.sort(random.integers(0, 300, 149)), 300]),
                       "price": random.integers(9_000, 11_000, 150) / 100,
                       "size": random.integers(1, 9, 150)})
trades.loc[random.choice(149, 20), "price"] = np.nan
save(trades, "trades")

bars = {}
minutes = trades.resample("1min", on="timestamp")
for name in ["price", "size"]:
    values = minutes[name]
    weighted = minutes.apply(lambda rows: np.average(rows[name].dropna(), weights=rows["size"][rows[name].notna()]))
    results = {"count": values.count(),
               "sum": values.apply(lambda cells: sum(Decimal(str(cell)) for cell in cells.dropna())),
               "mean": weighted, "std": values.std().fillna(0),
               "rms": values.apply(lambda cells: np.sqrt((cells ** 2).mean())),
               "min": values.min(), "max": values.max(), "first": values.first(), "last": values.last()}
    for percent in [0, 25, 50, 99.9, 100]:
        results[f"p{percent}"] = values.apply(lambda cells: np.percentile(cells.dropna(), percent))
    bars |= {f"{name}_{result}": cells for result, cells in results.items()}
save(pd.DataFrame(bars).reset_index(), "bars")

waves = pd.DataFrame({"timestamp": seconds(range(64)),
                      "a": (2 + 3 * np.sin(np.arange(64) * 1.3) + random.normal(size=64)).round(3),
                      "b": 2 ** 33 + random.integers(-10 ** 9, 10 ** 9, 64)})
save(waves, "waves")

spectra = []
for n in [1, 2, 3, 4, 5, 12, 31, 64]:
    taper = signal.get_window("hann", n)
    spectrum = pd.DataFrame({"timestamp": waves.timestamp[n - 1], "frequency": fft.rfftfreq(n)})
    for name in "ab":
        amplitudes = abs(fft.rfft(waves[name][:n].to_numpy() * taper)) / taper.sum()
        amplitudes[1:(n + 1) // 2] *= 2
        spectrum[name + "_amplitude"] = amplitudes
    spectra.append(spectrum)
save(pd.concat(spectra), "hann")
