# Makes the inputs and the expected results of GridPandasTest.
# Run it in this folder, with pandas installed: python reference.py
import json

import numpy as np
import pandas as pd

random = np.random.default_rng(13)


def save(table, name):
    table = table.rename_axis("timestamp").tz_convert("UTC")
    table.to_csv(name + ".csv", date_format="%Y-%m-%dT%H:%M:%S.%fZ", lineterminator="\n")


def filled(values, grid, method, maxgap):
    values = values.dropna()
    values = values[~values.index.duplicated(keep="last")]
    if method == "previous":
        return values.reindex(grid, method="ffill", tolerance=maxgap)
    times = values.index.to_series()
    before, after = times.reindex(grid, method="ffill"), times.reindex(grid, method="bfill")
    if method == "nearest":
        cells = values.reindex(grid, method="nearest").where(before.notna())
    else:
        both = values.reindex(values.index.union(grid))
        cells = both.interpolate("time", limit_area="inside").reindex(grid)
    return cells if maxgap is None else cells.mask(after.fillna(grid.to_series()) - before > maxgap)


# Eight hours around the night in which Berlin's clocks go back. Many rows share a minute.
minutes = np.sort(random.choice([*range(200), *range(290, 480)], 120))
times = pd.Timestamp("2023-10-28T21:03Z") + pd.to_timedelta(minutes, unit="min")
wide = pd.DataFrame({"sun": random.normal(500, 200, 120).round(1),
                     "power": random.integers(0, 99, 120)}, index=times)
wide["sun"] = wide["sun"].mask(random.random(120) < 0.2)
wide["power"] = wide["power"].astype("Int64").mask(random.random(120) < 0.75)
wide.iloc[-6:, 1] = pd.NA
save(wide, "wide")

local = wide.tz_convert("Europe/Berlin")
grid = local.resample("10min").size().index
grid = grid[grid >= local.index[0]]
for method in ["previous", "linear", "nearest"]:
    source = local.astype(float) if method == "linear" else local
    for name, maxgap in [(method, None), (method + "-40m", pd.Timedelta("40min"))]:
        save(pd.DataFrame({c: filled(source[c], grid, method, maxgap) for c in source}), name)

long = wide.astype(float).rename_axis(columns="metric").stack().dropna().rename("value")
long = long[~long.index.duplicated(keep="last")].reset_index("metric")
save(long, "long")
save(long.pivot(columns="metric", values="value")[["sun", "power"]], "pivoted")

arrays = pd.DataFrame({"load": range(12),
                       "x": [random.normal(size=n).round(3).tolist() for n in random.integers(0, 7, 12)]},
                      index=pd.date_range("2024-01-01", periods=12, freq="500ms", tz="UTC"))
save(arrays.assign(x=arrays["x"].map(json.dumps)), "arrays")
samples = arrays.explode("x").dropna()
offsets = pd.to_timedelta(samples.groupby("load").cumcount().to_numpy() / 8, unit="s")
save(samples.set_axis((samples.index + offsets).to_series().cummax()), "unpacked")
