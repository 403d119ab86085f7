"""The file peers: python sums.py polars|duckdb|pandas IN.csv OUT.csv.

Each writes the running sum of R per key, in time order, as timestamp,key,sum.
"""

import sys


def with_polars(source, target):
    import polars as pl

    (
        pl.scan_csv(source, schema_overrides={"timestamp": pl.Datetime("ms", "UTC")})
        .sort("timestamp", maintain_order=True)
        .select("timestamp", "key", sum=pl.col("R").cum_sum().over("key"))
        .sink_csv(target)
    )


def with_duckdb(source, target):
    import duckdb

    duckdb.sql(
        """
        SELECT timestamp, key,
               (sum(R) OVER (PARTITION BY key ORDER BY timestamp ROWS UNBOUNDED PRECEDING))::BIGINT AS sum
        FROM read_csv($source, types = {'timestamp': 'TIMESTAMP'})
        ORDER BY timestamp
        """.replace("$source", "'" + source.replace("'", "''") + "'")
    ).write_csv(target)


def with_pandas(source, target):
    import pandas as pd

    table = pd.read_csv(source, usecols=["timestamp", "key", "R"])
    table["timestamp"] = pd.to_datetime(table["timestamp"], format="ISO8601")
    table = table.sort_values("timestamp", kind="stable")
    table["sum"] = table.groupby("key")["R"].cumsum()
    table.to_csv(target, columns=["timestamp", "key", "sum"], index=False)


if __name__ == "__main__":
    peer, source, target = sys.argv[1:]
    {"polars": with_polars, "duckdb": with_duckdb, "pandas": with_pandas}[peer](source, target)
