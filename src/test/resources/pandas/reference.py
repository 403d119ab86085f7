# Makes the inputs and the expected results of the tests that use PandasCase.
# Run it in this folder, with pandas installed: python reference.py
import numpy as np
import pandas as pd

random = np.random.default_rng(12)


def rows(count):
    """Many rows share a second, and none is in seconds 40 to 59."""
    seconds = np.sort(random.choice([*range(40), *range(60, 90)], count))
    return pd.DataFrame({"timestamp": pd.to_datetime(seconds + 1_700_000_000, unit="s", utc=True),
                         "symbol": random.choice(list("ABCD"), count)})


def with_gaps(values, kind):
    return pd.Series(values, dtype=kind).mask(random.random(len(values)) < 0.15)


def save(table, name):
    table.to_csv(name + ".csv", index=False, date_format="%Y-%m-%dT%H:%M:%SZ", lineterminator="\n")


# The price is whole in trades only, and the size in quotes only.
trades = rows(90)
trades["price"] = with_gaps(random.integers(90, 110, 90), "Int64")
trades["size"] = random.integers(1, 9, 90) + 0.5
quotes = rows(140)
quotes["price"] = with_gaps(random.integers(90, 110, 140) + 0.25, "float")
quotes["size"] = with_gaps(random.integers(1, 99, 140), "Int64")
quotes["venue"] = with_gaps(random.choice(["ny", "oslo"], 140), "string")
fx = rows(30)
fx["rate"] = with_gaps(random.integers(1, 9, 30) + 0.125, "float")
fx["venue"] = random.choice(["ecb", "fed"], 30)
# Quotes start after the first trades, those of C much later, and D has none.
quotes = quotes[(quotes.index > 8) & (quotes.symbol != "D") & ((quotes.symbol != "C") | (quotes.index > 70))]
for name, table in {"trades": trades, "quotes": quotes, "fx": fx}.items():
    save(table, name)


def asof(left, right, name, shared, **options):
    right = right.rename(columns={column: f"{name}.{column}" for column in shared})
    return pd.merge_asof(left, right, on="timestamp", **options)


both = ["price", "size"]
kept = trades.copy()
kept.insert(1, "source", "trades")
save(asof(kept, quotes, "quotes", both, by="symbol"), "by-symbol")
save(asof(kept, quotes, "quotes", ["symbol", *both]), "no-groups")
save(asof(kept, quotes, "quotes", both, by="symbol", tolerance=pd.Timedelta("2s")), "within-2s")
dated = quotes[["timestamp", "symbol"]].assign(**{"quotes.timestamp": quotes.timestamp, "venue": quotes.venue})
save(asof(kept, dated, "quotes", [], by="symbol", tolerance=pd.Timedelta(0)), "within-0s")
first = asof(kept, quotes, "quotes", [*both, "venue"], by="symbol")
save(asof(first, fx, "fx", ["venue"], by="symbol"), "two-joins")
