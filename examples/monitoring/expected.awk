# The alarms without Tidetable: a second-order Butterworth filter by the bilinear transform, the
# RMS of each second, and the two thresholds. Reports are numbered from second 20 on.
BEGIN {
  angle = atan2(0, -1) * 8 / 50
  k = sin(angle) / cos(angle)
  scale = 1 + sqrt(2) * k + k * k
  b = k * k / scale
  a1 = 2 * (k * k - 1) / scale
  a2 = (1 - sqrt(2) * k + k * k) / scale
}
NR > 1 {
  m = $2
  y = b * ($3 + 2 * x1[m] + x2[m]) - a1 * y1[m] - a2 * y2[m]
  x2[m] = x1[m]; x1[m] = $3; y2[m] = y1[m]; y1[m] = y
  squares[m] += y * y
  if (++samples[m] % 50 == 0) {
    rms = sqrt(squares[m] / 50)
    squares[m] = 0
    if (raised[m] ? rms < 1.0 : rms > 1.8) {
      raised[m] = !raised[m]
      report = samples[m] > 20 * 50 ? ++reports[m] : ""
      print substr($1, 1, 19) "Z," m "," (raised[m] ? "true" : "false") "," report
    }
  }
}
