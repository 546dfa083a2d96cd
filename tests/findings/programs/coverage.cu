// The corrected twins here all leave part of a buffer alone on purpose.
#include "pick.h"

constexpr int wide = 20, high = 12, cells = wide * high;

__global__ void blur(const float* in, float* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && y > 0 && x < width - 1 && y < height - 1)
    out[y * width + x] = in[y * width + x - 1] + in[y * width + x + 1] + in[(y - 1) * width + x] + in[(y + 1) * width + x];
}
__global__ void slope(const float* in, float* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width - 1 && y < height - 1) out[y * width + x] = in[y * width + x + 1] + in[(y + 1) * width + x] - 2 * in[y * width + x];
}
__global__ void negate(float* p, int width, int height, int row_length) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) p[y * row_length + x] *= -1;
}
__global__ void clear_upper(float* p, int side) {
  const int x = threadIdx.x, y = threadIdx.y;
  if (x < side && y < side && x > y) p[y * side + x] = 0;
}
__global__ void keep_large(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && in[i] > 100) out[i] = in[i];
}
__global__ void crossed_bounds(float* p, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < height && y < height)  // cause: padded_rows elements-left-out
    p[y * width + x] *= -1;
}
__global__ void cool(float* p, int nx, int ny, int nz) {
  const int x = threadIdx.x, y = threadIdx.y, z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x < nx && y < ny && z < nz) p[(z * ny + y) * nx + x] -= 1;
}
__global__ void total(const float* in, float* sum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n - 1) atomicAdd(sum, in[i]);  // cause: scattered_results elements-left-out
}
__global__ void copy(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i < n) out[i] = in[i];  // cause: triangle elements-left-out
}

__global__ void smooth(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i < n - 1) out[i] = (in[i - 1] + in[i + 1]) / 2;
}
__global__ void scale(int n, float factor, float* p) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p[i] *= factor;
}

const dim3 block(8, 8);

void stencil_edge(bool wrong) {
  float *in = ramp_on_gpu<float>(cells), *out = ramp_on_gpu<float>(cells);
  if (wrong) negate<<<dim3(2, 3), block>>>(out, wide, high, wide);  // cause: stencil_edge elements-left-out
  else blur<<<dim3(3, 2), block>>>(in, out, wide, high);
  print_and_free(out, cells);
}
void one_sided_edge(bool wrong) {
  float *in = ramp_on_gpu<float>(cells), *out = ramp_on_gpu<float>(cells);
  if (wrong) cool<<<dim3(1, 1, 2), dim3(8, 6, 2)>>>(out, 8, 6, 5);  // cause: one_sided_edge elements-left-out
  else slope<<<dim3(3, 2), block>>>(in, out, wide, high);
  print_and_free(out, cells);
}
void padded_rows(bool wrong) {
  float* p = ramp_on_gpu<float>(cells);
  if (wrong) crossed_bounds<<<dim3(3, 2), block>>>(p, wide, high);
  else negate<<<dim3(3, 2), block>>>(p, 17, high, wide);
  print_and_free(p, cells);
}
void oversized_buffer(bool wrong) {
  float* p = ramp_on_gpu<float>(cells);
  for (int turn = 0; turn < 101; turn++) negate<<<3, 32>>>(p, wrong ? cells : 90, 1, 0);  // cause: oversized_buffer elements-left-out
  print_and_free(p, cells);
}
void scattered_results(bool wrong) {
  float *in = ramp_on_gpu<float>(cells), *out = ramp_on_gpu<float>(wrong ? 1 : cells);
  if (wrong) total<<<8, 32>>>(in, out, cells);
  else keep_large<<<8, 32>>>(in, out, cells);
  print_and_free(out, wrong ? 1 : cells);
}
void triangle(bool wrong) {
  float* p = ramp_on_gpu<float>(64);
  if (wrong) copy<<<2, 32>>>(ramp_on_gpu<float>(64), p, 64);
  else clear_upper<<<1, block>>>(p, 8);
  print_and_free(p, 64);
}
void stencil_rounded_down(bool wrong) {
  float *in = ramp_on_gpu<float>(cells), *out = ramp_on_gpu<float>(cells);
  if (wrong) smooth<<<cells / 32, 32>>>(in, out, cells);  // cause: stencil_rounded_down elements-left-out
  else smooth<<<(cells + 31) / 32, 32>>>(in, out, cells);
  print_and_free(out, cells);
}
void factor_for_count(bool wrong) {
  int n = cells;
  float* p = ramp_on_gpu<float>(n);
  if (wrong) scale<<<8, 32>>>(2.0f, n, p);  // cause: factor_for_count arguments-swapped
  else scale<<<8, 32>>>(n, 2, p);
  print_and_free(p, n);
}

int main(int, char** argv) {
  return pick(argv, {PROGRAM(stencil_edge), PROGRAM(one_sided_edge), PROGRAM(padded_rows), PROGRAM(oversized_buffer),
                     PROGRAM(scattered_results), PROGRAM(triangle), PROGRAM(stencil_rounded_down), PROGRAM(factor_for_count)});
}
