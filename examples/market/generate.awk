# Made-up trades from 2024-01-02T14:30:00Z on, timed in nanoseconds since 1970. In the last
# microsecond of each second, every symbol trades once at each of five venues, in random order.
BEGIN {
  srand(1)
  split("AAA BBB CCC", symbols, " ")
  print "time,venue,symbol,price,volume"
  for (second = 0; second < 1200; second++) {
    for (s = 1; s <= 3; s++) {
      drift[s] += (rand() - 0.5) / 5
      for (venue = 1; venue <= 5; venue++) {
        nanos = 999999000 + 10 * int(100 * rand()) + venue
        printf "%d%d,venue%d,%s,%.2f,%d\n", 1704205800 + second, nanos, venue, symbols[s],
          95 + 3 * s + drift[s] + rand() / 10, 1 + 500 * rand()
      }
    }
  }
}
