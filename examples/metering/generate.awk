# Made-up cumulative readings, every 15 minutes from midnight of 2024-10-25 in Berlin on, timed in
# seconds since 1970.
BEGIN {
  srand(1)
  print "time,meter,wh"
  for (quarter = 0; quarter < 120 * 4; quarter++) {
    for (meter = 1; meter <= 20; meter++) {
      used[meter] += int(200 * rand())
      printf "%d,meter%02d,%d\n", 1729807200 + 900 * quarter, meter, 1000000 * meter + used[meter]
    }
  }
}
