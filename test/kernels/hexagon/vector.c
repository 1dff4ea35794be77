// HVX loops, for vectors of 128 bytes. They need no headers.

typedef int Vector __attribute__((vector_size(128), aligned(128)));
typedef int Pair __attribute__((vector_size(256), aligned(256)));

#define HVX(name) __builtin_HEXAGON_V6_##name##_128B

void add_saturating(Vector *restrict out, const Vector *a, const Vector *b, int count) {
#pragma clang loop unroll_count(2)
  for (int i = 0; i < count; i++)
    out[i] = HVX(vaddhsat)(a[i], b[i]);
}

void gemv_bytes(Vector *restrict out, const Vector *weights, const int *inputs, int depth) {
  Vector sums[4] = {0};
  for (int i = 0; i < depth; i++)
    for (int k = 0; k < 4; k++)
      sums[k] = HVX(vrmpyub_acc)(sums[k], weights[4 * i + k], inputs[i]);
  for (int k = 0; k < 4; k++)
    out[k] = sums[k];
}

void blur_row(Vector *restrict out, const Vector *in, int count) {
  for (int i = 1; i < count; i++) {
    Vector left = HVX(vlalignbi)(in[i], in[i - 1], 1), right = HVX(valignbi)(in[i + 1], in[i], 1);
    Pair sums = HVX(vmpybus_acc)(HVX(vaddubh)(left, right), in[i], 0x02020202);
    out[i] = HVX(vasrhubrndsat)(HVX(hi)(sums), HVX(lo)(sums), 2);
  }
}

void complex_multiply(Vector *restrict out, const Vector *a, const Vector *b, int count) {
  for (int i = 0; i < count; i += 2) {
    Vector ar = a[i], ai = a[i + 1], br = b[i], bi = b[i + 1];
    out[i] = HVX(vsubhsat)(HVX(vmpyhvsrs)(ar, br), HVX(vmpyhvsrs)(ai, bi));
    out[i + 1] = HVX(vaddhsat)(HVX(vmpyhvsrs)(ar, bi), HVX(vmpyhvsrs)(ai, br));
  }
}

// The weights stay in registers, so that loads and multiplies can be interleaved in many ways.
void weighted_rows(Vector *restrict out, const Vector *rows, const int *weights, int count) {
  Vector even = {0}, odd = {0};
  for (int i = 0; i < count; i += 4) {
    Vector a = rows[i], b = rows[i + 1], c = rows[i + 2], d = rows[i + 3];
    even = HVX(vrmpyub_acc)(even, HVX(vavgub)(a, b), weights[0]);
    odd = HVX(vrmpyub_acc)(odd, HVX(vavgub)(c, d), weights[1]);
    even = HVX(vrmpyub_acc)(even, HVX(vmaxub)(a, c), weights[2]);
    odd = HVX(vrmpyub_acc)(odd, HVX(vmaxub)(b, d), weights[3]);
  }
  out[0] = HVX(vaddw)(even, odd);
}
