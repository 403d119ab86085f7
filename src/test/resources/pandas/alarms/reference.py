# Makes the inputs and the expected results of AlarmsPandasTest.
# Run it in this folder, with pandas installed: python reference.py
import numpy as np
import pandas as pd

random = np.random.default_rng(13)


def save(table, name):
    table.to_csv(name + ".csv", index=False, date_format="%Y-%m-%dT%H:%M:%SZ", lineterminator="\n")


def seconds(count):
    return pd.Timedelta(seconds=count)


# Three machines. Many rows share a second, and c stops early.
count = 300
rows = pd.DataFrame({
    "timestamp": pd.to_datetime(np.sort(random.integers(0, 200, count)) + 1_700_000_000, unit="s", utc=True),
    "machine": random.choice(list("abc"), count),
    "id": np.arange(count) // 9 + random.integers(0, 3, count)})
level = (5 + 4 * np.sin(rows.index / 12) + random.normal(0, 1, count)).round()
rows["level"] = pd.Series(level).astype("Int64").mask(random.random(count) < 0.1)
rows = pd.concat([rows, rows.sample(40, random_state=1)]).sort_index().reset_index(drop=True)
rows = rows[(rows.machine != "c") | (rows.index < 250)]
save(rows, "rows")
save(rows.drop_duplicates(), "dedupe")
save(rows.drop_duplicates(["machine", "id"]), "dedupe-id")


def alarm(own):
    own = own.dropna()
    high = own.level > 6
    began = own.timestamp.groupby((high != high.shift()).fillna(True).cumsum()).transform("first")
    state = pd.Series(pd.NA, own.index, "boolean")
    state[own.level < 4] = False
    state[high & (own.timestamp - began >= seconds(4))] = True
    state = state.ffill().fillna(False)
    return own.assign(alarm=state.map(lambda on: str(on).lower()))[state != state.shift(fill_value=False)]


def silence(own):
    until_next = own.timestamp.shift(-1).fillna(rows.timestamp.max() + pd.Timedelta(1)) - own.timestamp
    starts = own[until_next > seconds(5)].assign(silent="true")
    starts["timestamp"] += seconds(5)
    ends = own[own.timestamp.diff() > seconds(5)].assign(silent="false")
    return pd.concat([starts, ends]).sort_values("timestamp")[["timestamp", "machine", "silent"]]


for step in alarm, silence:
    save(pd.concat(step(own) for _, own in rows.groupby("machine")), step.__name__)

# Around both changes of Berlin's clocks, and the end of a leap year.
times = pd.DataFrame({"timestamp": pd.concat(
    pd.Series(pd.date_range(start, periods=14, freq="23min", tz="UTC"))
    for start in ["2024-03-30 22:00", "2024-10-26 21:50", "2024-12-31 21:00"])})
times["due"] = times.timestamp + pd.to_timedelta(random.integers(-9000, 9000, len(times)), unit="s")
save(times, "times")
local = times.timestamp.dt.tz_convert("Europe/Berlin").dt
save(times.assign(y=local.year, mo=local.month, d=local.day, h=local.hour, m=local.minute, w=local.dayofweek + 1,
                  dh=times.due.dt.tz_convert("Europe/Berlin").dt.hour,
                  s=(times.due - times.timestamp).dt.total_seconds()), "calendar")
