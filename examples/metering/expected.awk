# Daily use without Tidetable: a day's last reading, less the last one before that day.
NR > 1 {
  offset = $1 < 1729990800 ? 2 : 1 # Berlin's clocks go back at 2024-10-27T01:00:00Z.
  day = 25 + int(($1 + 3600 * offset - 1729814400) / 86400)
  if (!($2 in today)) {
    today[$2] = day
    base[$2] = latest[$2] = $3
    next
  }
  if (day > today[$2]) {
    printf "2024-10-%dT00:00:00+0%d:00,%s,%d,%d\n", today[$2], (today[$2] <= 27 ? 2 : 1), $2,
      steps[$2], latest[$2] - base[$2]
    today[$2] = day
    base[$2] = latest[$2]
    steps[$2] = 0
  }
  latest[$2] = $3
  steps[$2]++
}
