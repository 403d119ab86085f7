% Writes the inputs and the expected results of OctaveAgreementTest. Run it in this folder:
%
%   octave --no-gui --quiet reference.m      (Debian: octave, octave-signal)
%
% The heading of a result column is the Tidetable function that has to give it. NaN is missing.
pkg load signal
rand("state", 7);
randn("state", 7);

n = 120;
t = cumsum(randi(4, n, 1));
x = round(1e4 * (20 + 5 * sin((1:n)' / 6) + randn(n, 1))) / 1e4;
w = randi(9, n, 1);
x(rand(n, 1) < 0.1) = NaN;
x([1, 50:53]) = NaN;
w(rand(n, 1) < 0.1) = NaN;
present = !isnan(x);
v = x(present);
tv = t(present);

function write_table(file, headings, values)
  out = fopen(file, "w");
  fprintf(out, "%s\n", strjoin(headings, "\t"));
  fprintf(out, [strjoin(repmat({"%.13g"}, 1, columns(values)), "\t") "\n"], values');
  fclose(out);
end

function y = butterworth(v, kind, order, cutoff, rate)
  [b, a] = butter(order, cutoff / (rate / 2), kind);
  y = filter(b, a, v);
end

rows_of = @(f) arrayfun(f, (1:numel(v))');
score = @(i, before) (v(i) - mean(before)) / std(before);
cases = {
  "cumsum", cumsum(v);
  "cummin", cummin(v);
  "cummax", cummax(v);
  "diff", [NaN; diff(v)];
  "rate", [NaN; diff(v) ./ diff(tv)];
  "ewma alpha=0.2", filter(0.2, [1, -0.8], v, 0.8 * v(1));
  "lfilter b=0.25,0.5,0.25", filter([0.25, 0.5, 0.25], 1, v);
  "lfilter b=1,0.3 a=2,-0.9,0.4,0.1", filter([1, 0.3], [2, -0.9, 0.4, 0.1], v);
  "lowpass cutoff=0.05 rate=1 order=4", butterworth(v, "low", 4, 0.05, 1);
  "lowpass cutoff=30 rate=200 order=7", butterworth(v, "low", 7, 30, 200);
  "lowpass cutoff=10 rate=50 order=1", butterworth(v, "low", 1, 10, 50);
  "highpass cutoff=5 rate=100", butterworth(v, "high", 2, 5, 100);
  "highpass cutoff=20 rate=100 order=5", butterworth(v, "high", 5, 20, 100);
  "zscore length=12", [NaN(12, 1); arrayfun(@(i) score(i, v(i - 12:i - 1)), (13:numel(v))')];
};
for name = {"mean", "std", "min", "max", "median"}
  f = str2func(name{1});
  cases(end + 1, :) = {["mov" name{1} " length=8"], rows_of(@(i) f(v(max(1, i - 7):i)))};
  cases(end + 1, :) = {["mov" name{1} " length=15s"], rows_of(@(i) f(v(tv > tv(i) - 15 & tv <= tv(i))))};
end
results = NaN(n, rows(cases));
results(present, :) = [cases{:, 2}];

previous = [NaN; v](cumsum(present) + 1);
constant = x;
constant(!present) = -1.5;
formula = sqrt(abs(x - 20)) .* w / 3 - 2 .^ -w + mod(-x, 3) + atan2(x, w) + round(x) + log2(w);
write_table("rows.tsv",
            [{"t", "x", "w"}, cases(:, 1)', {"fillmissing", "fillmissing value=-1.5", ...
             "map y=sqrt(abs(x-20))*w/3-2^-w+-x%3+atan2(x,w)+round(x)+log2(w)"}],
            [t, x, w, results, previous, constant, formula]);

% Windows of 40 rows.
stats = [];
for first = 1:40:n
  [a, k] = deal(x(first:first + 39), w(first:first + 39));
  both = !isnan(a) & !isnan(k);
  weighted = sum(a(both) .* k(both)) / sum(k(both));
  a = a(!isnan(a));
  stats(end + 1, :) = [numel(a), sum(a), mean(a), std(a), sqrt(meansq(a)), min(a), max(a), a(1), a(end), weighted];
end
write_table("stats.tsv", {"count", "sum", "mean", "std", "rms", "min", "max", "first", "last", "weighted"}, stats);

% The spectrum of the first values that are present, at 50 samples a second.
spectra = [];
for m = [1, 2, 3, 32, 37, 50]
  bins = (0:floor(m / 2))';
  amplitude = abs(fft(v(1:m)))(bins + 1) / m .* (1 + (bins > 0 & 2 * bins < m));
  spectra = [spectra; repmat(m, numel(bins), 1), bins * 50 / m, amplitude];
end
write_table("spectrum.tsv", {"size", "frequency", "amplitude"}, spectra);
