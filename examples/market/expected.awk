# The bars without Tidetable. Times are compared as text, since a double cannot hold 19 digits.
NR > 1 {
  bar = sprintf("2024-01-02T14:%02d:00Z,%s", 30 + (substr($1, 1, 10) - 1704205800) / 60, $3)
  time = "t" $1
  unseen = !(bar in volume)
  if (unseen || time < earliest[bar]) { earliest[bar] = time; opening[bar] = $4 }
  if (unseen || time > latest[bar]) { latest[bar] = time; closing[bar] = $4 }
  if (unseen || $4 > high[bar]) high[bar] = $4
  if (unseen || $4 < low[bar]) low[bar] = $4
  turnover[bar] += $4 * $5
  volume[bar] += $5
}
END {
  for (bar in volume) {
    printf "%s,%s,%s,%s,%s,%.12f\n", bar, opening[bar], high[bar], low[bar], closing[bar],
      turnover[bar] / volume[bar]
  }
}
