# Makes the input and the expected results of CalendarWindowsTest.
# Run it in this folder, with pandas installed: python reference.py
import numpy as np
import pandas as pd

ZONE = "Europe/Berlin"
random = np.random.default_rng(13)

# Sixteen months of whole hours, so that many rows lie on a boundary, with none in two weeks of
# June. Around the clock changes there is a row every 20 minutes.
hours = pd.date_range("2023-11-20", "2025-03-20", freq="h", tz="UTC")
times = hours[random.random(len(hours)) < 0.04]
times = times[(times < "2024-06-03") | (times > "2024-06-17")]
for change in ["2024-03-31 01:00", "2024-10-27 01:00"]:
    times = times.union(pd.Timestamp(change, tz="UTC") + pd.timedelta_range("-4h", "4h", freq="20min"))
x = pd.Series(random.integers(1, 1000, len(times)), times.tz_convert(ZONE), name="x")


def save(name, table):
    table.tz_convert("UTC").to_csv(f"{name}.csv", index_label="timestamp", date_format="%Y-%m-%dT%H:%M:%SZ")


def totals(bins, keep=False):
    """With keep, the empty bins from the first row on."""
    table = bins.agg(["count", "sum"])
    return table[(table["count"].cumsum() if keep else table["count"]) > 0]


def on_the_wall(hours, rule):
    """Bins of the local time less some hours, since pandas' own offset is elapsed time."""
    shift = pd.Timedelta(hours=hours)
    table = totals(x.set_axis(x.index.tz_localize(None) - shift).resample(rule))
    return table.set_axis((table.index + shift).tz_localize(ZONE))


def overlapping(starts, length):
    ends = (starts + length).tz_localize(ZONE)
    starts = starts.tz_localize(ZONE)
    parts = [x[(x.index >= start) & (x.index < end)] for start, end in zip(starts, ends)]
    table = pd.DataFrame({"count": map(len, parts), "sum": map(sum, parts)}, starts)
    return table[table["count"] > 0]


save("readings", x)
save("weeks", totals(x.resample("W-MON", closed="left", label="left"), keep=True))
save("months", totals(x.resample("MS")))
save("quarters", totals(x.resample("QS")))
save("years", totals(x.resample("YS")))
save("years-from-april", totals(x.resample("YS-APR")))
save("days-closed-right", totals(x.resample("D", closed="right", label="left"), keep=True))
save("days-from-six", on_the_wall(6, "D"))
save("quarters-by-month", overlapping(pd.date_range("2023-01-01", "2025-04-01", freq="MS"), pd.DateOffset(months=3)))
save("months-by-week", overlapping(pd.date_range("2023-09-01", "2025-04-01", freq="W-MON"), pd.DateOffset(months=1)))
save("five-days-by-two", overlapping(pd.date_range("1970-01-01", "2025-04-01", freq="2D")[9800:], pd.Timedelta(days=5)))
session = (x.index.to_series().diff() > pd.Timedelta(hours=30)).cumsum()
save("sessions", totals(x.groupby(session)).set_axis(x.index[~session.duplicated()]))
