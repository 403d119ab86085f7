# Made-up vibration at 50 Hz: a 3 Hz wave, under a 20 Hz hum and noise that alone would raise an
# alarm. In every tenth machine the wave grows, half recovers, recovers, and grows again.
BEGIN {
  srand(1)
  turn = 2 * atan2(0, -1)
  print "timestamp,key,velocity"
  for (sample = 0; sample < 2000; sample++) {
    t = sample / 50
    worn = t < 10 ? 1 : t < 15 ? 3 : t < 25 ? 2 : t < 30 ? 1 : 3
    for (machine = 1; machine <= 50; machine++) {
      wave = (machine % 10 == 0 ? worn : 1) * sin(turn * 3 * t + machine)
      velocity = wave + 3 * sin(turn * 20 * t) + rand() - 0.5
      printf "2024-01-01T08:00:%05.2fZ,m%02d,%.4f\n", t, machine, velocity
    }
  }
}
