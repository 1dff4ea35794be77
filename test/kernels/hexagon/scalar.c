// Scalar loops for Hexagon. They need no headers.

int dot_product(const short *a, const short *b, int count) {
  int sum = 0;
#pragma clang loop unroll_count(4)
  for (int i = 0; i < count; i++)
    sum += a[i] * b[i];
  return sum;
}

void fir(short *restrict out, const short *in, const short *taps, int count) {
  for (int i = 0; i < count; i++) {
    int sum = 1 << 14;
    for (int k = 0; k < 8; k++)
      sum += in[i + k] * taps[k];
    out[i] = (short)(sum >> 15);
  }
}

void saxpy(float *restrict y, const float *x, float scale, int count) {
#pragma clang loop unroll_count(4)
  for (int i = 0; i < count; i++)
    y[i] += scale * x[i];
}

void butterflies(int *restrict real, int *restrict imaginary, const int *twiddles, int half) {
  for (int i = 0; i < half; i++) {
    int cosine = twiddles[2 * i], sine = twiddles[2 * i + 1];
    int x = (real[i + half] * cosine - imaginary[i + half] * sine) >> 14;
    int y = (real[i + half] * sine + imaginary[i + half] * cosine) >> 14;
    real[i + half] = real[i] - x;
    imaginary[i + half] = imaginary[i] - y;
    real[i] += x;
    imaginary[i] += y;
  }
}

unsigned mix_words(const unsigned *words, int count) {
  unsigned hash = 0x9747B28C;
  for (int i = 0; i < count; i++) {
    unsigned word = words[i] * 0xCC9E2D51;
    hash ^= (word << 15 | word >> 17) * 0x1B873593;
    hash = (hash << 13 | hash >> 19) * 5 + 0xE6546B64;
  }
  return hash;
}

int keep_positive(int *out, const int *in, int count) {
  int kept = 0;
  for (int i = 0; i < count && in[i] != 0; i++)
    if (in[i] > 0)
      out[kept++] = in[i];
  return kept;
}
