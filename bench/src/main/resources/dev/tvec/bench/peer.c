/* The benchmark suite's C peer. Arguments: a workload and a count. Prints the median microseconds
 * of a call and then a checksum, or nothing for a workload that it lacks. */
#include <math.h>
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int n, side, lines, kept, shared; /* Threads pay only when there is enough work to share. */
static float *a, *b, *c, *d, *out;
static double *values, *x, *result, *bins;
static int *places, *offsets;

enum { KEYS = 1024, TREE_STEPS = 256, PATH_STEPS = 32, BAND = 2048, BLOCK = 512 };
static const double RATE = 0.03, VOLATILITY = 0.25;

static float unit(uint64_t i, uint64_t stream) {
  uint64_t z = (i + (stream << 32)) * 0x9E3779B97F4A7C15u;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
  z = (z ^ z >> 27) * 0x94D049BB133111EBu;
  return (z >> 40) / 16777216.0f;
}

static void *zeros(size_t count) {
  size_t bytes = (count / 8 + 8) * 64;
  return memset(aligned_alloc(64, bytes), 0, bytes);
}

static float *random_floats(int count, int stream, float least, float width) {
  float *array = zeros(count);
  while (count--) array[count] = least + width * unit(count, stream);
  return array;
}

static double *random_doubles(int count, int stream) {
  double *array = zeros(count);
  while (count--) array[count] = unit(count, stream);
  return array;
}

static int *random_below(int bound, int stream) {
  int *array = zeros(n);
  for (int i = 0; i < n; i++) array[i] = (double)unit(i, stream) * bound;
  return array;
}

static void random_offsets(int least, int width) {
  offsets = zeros(2 * (size_t)n + 64);
  for (lines = 0; offsets[lines] < n; lines++) {
    int end = offsets[lines] + least + (int)(width * unit(lines, 1));
    offsets[lines + 1] = end < n ? end : n;
  }
}

/* OpenMP's own "if" still enters its runtime, which a short loop would notice. */
#define PRAGMA(text) _Pragma(#text)
#define EACH(i, count, clauses, ...) \
  if (shared) { PRAGMA(omp parallel for clauses) for (int i = 0; i < (count); i++) { __VA_ARGS__; } } \
  else for (int i = 0; i < (count); i++) { __VA_ARGS__; }
#define MAP(expression) \
  float *restrict to = out; const float *u = a, *v = b; int count = n; (void)v; \
  EACH(i, count, simd firstprivate(to, u, v), to[i] = expression)

static void add(void) { MAP(u[i] + v[i]) }
static void expression(void) { MAP(u[i] * 3 + u[i] - 1) }
static void maximum(void) { MAP(fmaxf(u[i], v[i])) }
static void square_root(void) { MAP(sqrtf(u[i])) }
static void exponential(void) { MAP(expf(u[i])) }
static void gather(void) { MAP(u[places[i]]) }

static void reduce(void) {
  float total = 0;
  EACH(i, n, simd reduction(+ : total), total += a[i])
  out[0] = total;
}

static void scan_part(int from, int to, float running) {
#pragma omp simd reduction(inscan, + : running)
  for (int i = from; i < to; i++) {
    running += a[i];
#pragma omp scan inclusive(running)
    out[i] = running;
  }
}

static void scan(void) {
  int parts = shared ? omp_get_max_threads() : 1, share = (n + parts - 1) / parts;
  float before[parts + 1];
  before[0] = 0;
  if (parts > 1) {
    EACH(part, parts - 1, , float total = 0;
         for (int i = part * share; i < (part + 1) * share; i++) total += a[i];
         before[part + 1] = total)
  }
  for (int part = 1; part < parts; part++) before[part] += before[part - 1];
  EACH(part, parts, , scan_part(part * share, part + 1 < parts ? (part + 1) * share : n, before[part]))
}

static void scatter(void) {
  memset(out, 0, n * sizeof *out);
  for (int i = 0; i < n; i++) out[places[i]] = a[i];
}

static void pack(void) {
  int at = 0;
  for (int i = 0; i < n; i++) out[at] = a[i], at += a[i] < 0.5f;
  kept = at;
}

/* Runs part(from, to, bins) with bins for each thread, and adds them up. */
static void binned(int count, void (*part)(int, int, double *restrict)) {
  int parts = shared ? omp_get_max_threads() : 1;
  EACH(p, parts, , double *own = p ? bins + (size_t)p * kept : result;
       memset(own, 0, kept * sizeof *own);
       part((long)count * p / parts, (long)count * (p + 1) / parts, own))
  for (int p = 1; p < parts; p++) {
    EACH(i, kept, simd, result[i] += bins[(size_t)p * kept + i])
  }
}

static void keyed_part(int from, int to, double *restrict own) {
  for (int i = from; i < to; i++) own[places[i]] += values[i];
}
static void multi_reduce(void) { binned(n, keyed_part); }

static void multi_prefix(void) {
  double running[KEYS] = {0};
  for (int i = 0; i < n; i++) result[i] = running[places[i]] += values[i];
}

static inline float normal(float z) {
  float t = 1 / (fabsf(z) * 0.2316419f + 1), series = 1.330274429f;
  series = (((series * t - 1.821255978f) * t + 1.781477937f) * t - 0.356563782f) * t + 0.319381530f;
  float tail = expf(z * z * -0.5f) * 0.3989423f * series * t;
  return z < 0 ? tail : 1 - tail;
}

static inline float call(float spot, float strike, float years, float volatility) {
  float present = expf(years * (float)-RATE) * strike, deviation = sqrtf(years) * volatility;
  float upper = logf(spot / present) / deviation + deviation / 2;
  return spot * normal(upper) - present * normal(upper - deviation);
}

static void price_block(int from, int to) {
#pragma omp simd
  for (int i = from; i < to; i++) out[i] = call(a[i], b[i], c[i], d[i]);
}

static int block_end(int block) { return (block + 1) * BLOCK < n ? (block + 1) * BLOCK : n; }
static void black_scholes(void) { EACH(k, (n + BLOCK - 1) / BLOCK, , price_block(k * BLOCK, block_end(k))) }

static double put(double strike) {
  double up = exp(VOLATILITY / sqrt(TREE_STEPS)), discount = exp(-RATE / TREE_STEPS);
  double up_weight = (1 - discount / up) / (up - 1 / up), down_weight = discount - up_weight;
  double prices[TREE_STEPS + 1], worth[TREE_STEPS + 1];
  memcpy(prices, x, sizeof prices);
  for (int j = 0; j <= TREE_STEPS; j++) worth[j] = fmax(strike - prices[j], 0);
  for (int nodes = TREE_STEPS; nodes; nodes--)
    for (int j = 0; j < nodes; j++)
      worth[j] = fmax(worth[j] * down_weight + worth[j + 1] * up_weight, strike - (prices[j] *= up));
  return worth[0];
}
static void binomial(void) { EACH(i, n, , result[i] = put(a[i])) }

/* Chris Wellons's lowbias32: far cheaper, and weaker, than tvec's generator. */
static inline float hashed(uint32_t h) {
  h = (h ^ h >> 16) * 0x7feb352d;
  h = (h ^ h >> 15) * 0x846ca68b;
  return (int)(((h ^ h >> 16) >> 8) + 1) / 16777216.0f;
}

static float payoffs(int from, int to) {
  float shock = VOLATILITY / sqrt(PATH_STEPS), drift = (RATE - VOLATILITY * VOLATILITY / 2) / PATH_STEPS;
  float price[BLOCK], total[BLOCK] = {0}, sum = 0;
  for (int i = 0; i < BLOCK; i++) price[i] = 1;
  for (int step = 0; step < PATH_STEPS; step++)
#pragma omp simd
    for (int i = 0; i < to - from; i++) {
      uint32_t counter = 2 * ((from + i) * PATH_STEPS + step);
      float draw = sqrtf(-2 * logf(hashed(counter))) * sinf(6.2831853f * hashed(counter + 1));
      total[i] += price[i] *= expf(draw * shock + drift);
    }
  for (int i = 0; i < to - from; i++) sum += fmaxf(total[i] / PATH_STEPS - 0.5f, 0);
  return sum;
}

static void monte_carlo(void) {
  double sum = 0;
  EACH(k, (n + BLOCK - 1) / BLOCK, reduction(+ : sum), sum += payoffs(k * BLOCK, block_end(k)))
  result[0] = sum / n;
}

static inline float weight(int row, int column) { return (5 - abs(row) - abs(column)) / 65.0f; }

static void convolve_row(int y, int width, float *restrict to) {
  const float *rows[5];
  for (int r = -2; r <= 2; r++) rows[r + 2] = y + r < 0 || y + r >= width ? b : a + (y + r) * width;
#pragma omp simd
  for (int i = 2; i < width - 2; i++) {
    float sum = 0;
#pragma GCC unroll 25
    for (int tap = 0; tap < 25; tap++) sum += weight(tap / 5 - 2, tap % 5 - 2) * rows[tap / 5][i + tap % 5 - 2];
    to[i] = sum;
  }
  for (int edge = 0; edge < 4; edge++) {
    int i = edge < 2 ? edge : width - 4 + edge;
    to[i] = 0;
    for (int k = i < 2 ? -i : -2; k <= 2 && i + k < width; k++)
      for (int r = 0; r < 5; r++) to[i] += weight(r - 2, k) * rows[r][i + k];
  }
}
static void convolution(void) { EACH(y, side, , convolve_row(y, side, out + y * side)) }

static void collisions(void) {
  int at = 0;
  for (int body = 0; body < lines; body++)
    for (int i = offsets[body]; i < offsets[body + 1]; i++) {
      float p = a[body] - a[places[i]], q = b[body] - b[places[i]], r = c[body] - c[places[i]];
      at += (out[at] = 0.5f - sqrtf(p * p + q * q + r * r)) > 0;
    }
  kept = at;
}

static void csr(void) {
  EACH(row, lines, , double sum = 0;
       for (int i = offsets[row]; i < offsets[row + 1]; i++) sum += values[i] * x[places[i]];
       result[row] = sum)
}

static void columns_part(int from, int to, double *restrict own) {
  for (int line = from; line < to; line++)
    for (int i = offsets[line]; i < offsets[line + 1]; i++) own[places[i]] += values[i] * x[line];
}
static void csc(void) { binned(lines, columns_part); }

static void symmetric_part(int from, int to, double *restrict own) {
  for (int line = from; line < to; line++) {
    double sum = 0;
    for (int i = offsets[line]; i < offsets[line + 1]; i++) {
      sum += values[i] * x[places[i]];
      if (places[i] != line) own[places[i]] += values[i] * x[line];
    }
    own[line] += sum;
  }
}
static void symmetric(void) { binned(lines, symmetric_part); }

/* Each set-up leaves the length of its result in `kept`. */
static void flat(void) { a = random_floats(n, 1, 0, 1), b = random_floats(n, 2, 0, 1), out = zeros(kept = n); }
static void total(void) { flat(), kept = 1; }
static void indexed(void) { flat(), places = random_below(n, 2); }
static void in_bins(int count) { result = zeros(kept = count), bins = zeros((size_t)count * omp_get_max_threads()); }
static void keyed(void) { values = random_doubles(n, 1), places = random_below(KEYS, 2), in_bins(KEYS); }
static void prefixed(void) { keyed(), result = zeros(kept = n); }
static void paths(void) { result = zeros(kept = 1); }
static void image(void) { side = sqrt(n), flat(), b = zeros(side), kept = side * side; }

static void book(void) {
  a = random_floats(n, 1, 50, 100), b = random_floats(n, 2, 50, 100);
  c = random_floats(n, 3, 0.25f, 2), d = random_floats(n, 4, 0.1f, 0.4f), out = zeros(kept = n);
}

static void tree(void) {
  a = random_floats(n, 1, 0.8f, 0.4f), result = zeros(kept = n), x = zeros(TREE_STEPS + 1), shared = n > 1;
  for (int j = 0; j <= TREE_STEPS; j++) x[j] = exp((2 * j - TREE_STEPS) * VOLATILITY / sqrt(TREE_STEPS));
}

static void spheres(void) {
  random_offsets(0, 16), places = random_below(lines, 2), out = zeros(n + 1);
  a = random_floats(lines, 3, 0, 1), b = random_floats(lines, 4, 0, 1), c = random_floats(lines, 5, 0, 1);
}

static void band(void) {
  random_offsets(1, 32), places = zeros(n), values = random_doubles(n, 3), x = random_doubles(lines, 4), in_bins(lines);
  for (int line = 0; line < lines; line++)
    for (int i = offsets[line]; i < offsets[line + 1]; i++) places[i] = fmax(0, line - (int)(BAND * unit(i, 2)));
}

static const struct { const char *name; void (*prepare)(void), (*run)(void); } WORKLOADS[] = {
    {"ADD", flat, add}, {"EXPRESSION", flat, expression}, {"MAX", flat, maximum}, {"SQRT", flat, square_root},
    {"EXP", flat, exponential}, {"REDUCE", total, reduce}, {"SCAN", flat, scan}, {"GATHER", indexed, gather},
    {"SCATTER", indexed, scatter}, {"PACK", flat, pack}, {"MULTI_REDUCE", keyed, multi_reduce},
    {"MULTI_PREFIX", prefixed, multi_prefix}, {"BLACK_SCHOLES", book, black_scholes}, {"BINOMIAL", tree, binomial},
    {"MONTE_CARLO", paths, monte_carlo}, {"CONVOLUTION", image, convolution}, {"COLLISIONS", spheres, collisions},
    {"CSR", band, csr}, {"CSC", band, csc}, {"SYMMETRIC_CSR", band, symmetric}, {"SYMMETRIC_CSC", band, symmetric},
    {0}};

/* The mean microseconds of the calls that fit in about 20 ms. */
static double sample(void (*volatile run)(void)) {
  double start = omp_get_wtime(), elapsed;
  long calls = 0;
  do {
    for (long batch = calls / 4 + 1; batch--; calls++) run();
  } while ((elapsed = omp_get_wtime() - start) < 0.02);
  return 1e6 * elapsed / calls;
}

int main(int count, char **arguments) {
  if (count != 3) return fputs("usage: peer WORKLOAD COUNT\n", stderr), 2;
  int w = 0;
  while (WORKLOADS[w].name && strcmp(WORKLOADS[w].name, arguments[1])) w++;
  if (!WORKLOADS[w].name) return 0;
  n = atoi(arguments[2]), shared = n > 10000;
  WORKLOADS[w].prepare();
  double sorted[5], checksum = 0;
  for (int taken = -2; taken < 5; taken++) {
    double micros = sample(WORKLOADS[w].run);
    int at = taken;
    for (; at > 0 && sorted[at - 1] > micros; at--) sorted[at] = sorted[at - 1];
    if (at >= 0) sorted[at] = micros;
  }
  for (int i = 0; i < kept; i++) checksum += fabs(result ? result[i] : out[i]) * (1 + (i & 7));
  printf("%g\n%.9g\n", sorted[2], checksum);
}
