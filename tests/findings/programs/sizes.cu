#include "pick.h"

__constant__ int c_steps[4];

__global__ void twice(float* p, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p[i] *= 2;
}
__global__ void number(float* p, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p[i] = i;
}
__global__ void number_2d(float* p, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) p[y * width + x] = x;
}
__global__ void up_to(float* p, int n, bool wrong) {
  int i = threadIdx.x;
  if (i < n + wrong) p[i] += 1;  // cause: one_past out-of-bounds
}
__global__ void difference(float* out, const float* in, bool wrong) {
  int i = threadIdx.x;
  out[i] = i > 0 || wrong ? in[i] - in[i - 1] : 0;  // cause: before_start out-of-bounds
}
__global__ void staged(float* p, int used) {
  __shared__ float tile[16];
  if (threadIdx.x < used) tile[threadIdx.x] = p[threadIdx.x];  // cause: shared_overrun out-of-bounds
  __syncthreads();
  p[threadIdx.x] = tile[0];
}
__global__ void digits(float* p, int used) {
  float window[4] = {};
  for (int i = 0; i < used; i++) window[i] = p[i];  // cause: local_overrun out-of-bounds
  p[0] = window[3];
}
__global__ void step(float* p, int used) {
  p[threadIdx.x] += c_steps[threadIdx.x % used];  // cause: constant_overrun out-of-bounds
}
__global__ void reverse(float* p) {
  extern __shared__ float stage[];
  stage[threadIdx.x] = p[threadIdx.x];
  __syncthreads();
  p[threadIdx.x] = stage[blockDim.x - 1 - threadIdx.x];
}
__global__ void as_doubles(char* p) {
  *(double*)p = 1;  // cause: misaligned misaligned-access
}

void count_in_copy(bool wrong) {
  float h[64] = {1}, *d;
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(d, h, wrong ? 64 : sizeof h, cudaMemcpyHostToDevice);  // cause: count_in_copy count-given-as-bytes
  twice<<<1, 64>>>(d, 64);
  print_and_free(d, 64);
}

void count_in_copy_back(bool wrong) {
  float h[64] = {}, *d = ramp_on_gpu<float>(64);
  twice<<<1, 64>>>(d, 64);
  cudaMemcpy(h, d, wrong ? 64 : sizeof h, cudaMemcpyDeviceToHost);  // cause: count_in_copy_back count-given-as-bytes
  printf("%g\n", h[63]);
}

void count_in_malloc(bool wrong) {
  float h[64] = {}, *d;
  cudaMalloc(&d, wrong ? 64 : sizeof h);  // cause: count_in_malloc count-given-as-bytes
  cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
  twice<<<1, 64>>>(d, 64);
  print_and_free(d, 64);
}

void pointer_size_in_malloc(bool wrong) {
  float* d;
  cudaMalloc(&d, wrong ? sizeof d : 20 * sizeof *d);  // cause: pointer_size_in_malloc pointer-size-given-as-bytes
  number<<<1, 32>>>(d, 20);
  print_and_free(d, 20);
}

void wrong_element(bool wrong) {
  float* d;
  cudaMalloc(&d, 20 * (wrong ? sizeof(short) : sizeof(float)));  // cause: wrong_element allocation-too-small
  number<<<1, 32>>>(d, 20);
  print_and_free(d, 20);
}

void bytes_as_count(bool wrong) {
  float h[16] = {}, *d;
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
  twice<<<1, 32>>>(d, wrong ? sizeof h : 16);  // cause: bytes_as_count count-too-large
  print_and_free(d, 16);
}

void past_the_copy(bool wrong) {
  float h[16] = {}, *d = ramp_on_gpu<float>(16);
  cudaMemcpy(d + 8, h, wrong ? sizeof h : 32, cudaMemcpyHostToDevice);  // cause: past_the_copy copy-overrun
  print_and_free(d, 16);
}

void memset_wide(bool wrong) {
  int* d = ramp_on_gpu<int>(8);
  cudaMemset(d, wrong ? 1000 : -1, 32);  // cause: memset_wide memset-not-a-byte
  print_and_free(d, 8);
}

void flat_copy(bool wrong) {
  float h[4][10] = {}, *d;
  size_t pitch;
  cudaMallocPitch(&d, &pitch, sizeof h[0], 4);
  if (wrong) cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);  // cause: flat_copy pitch-ignored
  else cudaMemcpy2D(d, pitch, h, sizeof h[0], sizeof h[0], 4, cudaMemcpyHostToDevice);
  cudaMemcpy2D(h, sizeof h[0], d, pitch, sizeof h[0], 4, cudaMemcpyDeviceToHost);
}

void one_past(bool wrong) {
  float *d = ramp_on_gpu<float>(128), *neighbour = ramp_on_gpu<float>(128);
  up_to<<<1, 256>>>(d, 128, wrong);
  print_and_free(d, 128);
  cudaFree(neighbour);
}

void before_start(bool wrong) {
  float *out = ramp_on_gpu<float>(8), *in = ramp_on_gpu<float>(8);
  difference<<<1, 8>>>(out, in, wrong);
  print_and_free(out, 8);
}

#define LAUNCHED(name, kernel, threads, wrong_value, right_value) \
  void name(bool wrong) {                                         \
    float* d = ramp_on_gpu<float>(32);                            \
    kernel<<<1, threads>>>(d, wrong ? wrong_value : right_value); \
    print_and_free(d, 32);                                        \
  }
LAUNCHED(shared_overrun, staged, 32, 32, 16)
LAUNCHED(local_overrun, digits, 1, 5, 4)
LAUNCHED(constant_overrun, step, 32, 5, 4)

void rounded_down(bool wrong) {
  float* d = ramp_on_gpu<float>(100);
  twice<<<(100 + (wrong ? 0 : 31)) / 32, 32>>>(d, 100);  // cause: rounded_down elements-left-out
  print_and_free(d, 100);
}

void rounded_down_2d(bool wrong) {
  float* d;
  cudaMalloc(&d, 20 * 12 * 4);
  number_2d<<<wrong ? dim3(2, 1) : dim3(3, 2), dim3(8, 8)>>>(d, 20, 12);  // cause: rounded_down_2d elements-left-out
  print_and_free(d, 20 * 12);
}

void no_blocks(bool wrong) {
  float* d;
  cudaMalloc(&d, 400);
  number<<<(100 + (wrong ? 0 : 255)) / 256, 256>>>(d, 100);  // cause: no_blocks impossible-launch
  print_and_free(d, 100);
}

void shared_count(bool wrong) {
  float* d = ramp_on_gpu<float>(32);
  reverse<<<1, 32, wrong ? 32 : 128>>>(d);  // cause: shared_count dynamic-shared-too-small
  print_and_free(d, 32);
}

void misaligned(bool wrong) {
  char* d = ramp_on_gpu<char>(32);
  as_doubles<<<1, 1>>>(d + (wrong ? 4 : 8));
  print_and_free(d, 32);
}

struct Body { float x, speed; };

__global__ void add(float* out, const float* in, int n) {
  int i = threadIdx.x;
  if (i >= n) return;
  float value = in[i];  // cause: two_arrays out-of-bounds
  out[i] += value;
}
__global__ void count_up(float* p, bool wrong) {
  p[(wrong ? 0 : blockIdx.x * blockDim.x) + threadIdx.x] = threadIdx.x;  // cause: block_ignored elements-left-out
}
__global__ void total(const float* p, float* sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(sum, p[i]);
}
__global__ void advance(Body* bodies, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) bodies[i].x += bodies[i].speed;
}
__global__ void gaps(float* out, const float* in, int n) {
  if (threadIdx.x < n - 1) out[threadIdx.x] = in[threadIdx.x + 1] - in[threadIdx.x];
}
__global__ void ones(double* p) { p[threadIdx.x] = 1; }

void two_arrays(bool wrong) {
  float *out = ramp_on_gpu<float>(20), *in = ramp_on_gpu<float>(20);
  add<<<1, 32>>>(out, in, wrong ? 33 : 20);
  print_and_free(out, 20);
}

void two_allocations(bool wrong) {
  float *a, *b;
  cudaMalloc(&a, wrong ? 32 : 128);  // cause: two_allocations count-given-as-bytes
  cudaMalloc(&b, wrong ? 32 : 128);
  number<<<1, 32>>>(a, 32);
  number<<<1, 32>>>(b, 32);
}

void floats_for_doubles(bool wrong) {
  double* d;
  cudaMalloc(&d, 32 * (wrong ? sizeof(float) : sizeof(double)));  // cause: floats_for_doubles allocation-too-small
  ones<<<1, 32>>>(d);
  print_and_free(d, 32);
}

void half_the_doubles(bool wrong) {
  double h[32], *d = ramp_on_gpu<double>(32);
  ones<<<1, 32>>>(d);
  cudaMemcpy(h, d, wrong ? 32 * sizeof(float) : sizeof h, cudaMemcpyDeviceToHost);  // cause: half_the_doubles wrong-element-size
}

void short_reset(bool wrong) {
  float* d = ramp_on_gpu<float>(32);
  cudaMemset(d, 0, wrong ? 32 : 128);  // cause: short_reset count-given-as-bytes
  twice<<<1, 32>>>(d, 32);
  print_and_free(d, 32);
}

void quarter_written(bool wrong) {
  float h[64], *d;
  cudaMalloc(&d, sizeof h);
  number<<<1, 64>>>(d, wrong ? 64 : 16);
  cudaMemcpy(h, d, 64, cudaMemcpyDeviceToHost);  // cause: quarter_written count-given-as-bytes
}

void memset_pattern(bool wrong) {
  int* d = ramp_on_gpu<int>(8);
  cudaMemset(d, 1, 1);
  cudaMemset(d, wrong ? 0x7fffffff : 0x7f7f7f7f, 32);  // cause: memset_pattern memset-not-a-byte
  print_and_free(d, 8);
}

void low_byte(bool wrong) {
  int* d = ramp_on_gpu<int>(1);
  cudaMemset(d, wrong ? 0 : 1, 1);  // cause: low_byte count-given-as-bytes
  print_and_free(d, 1);
}

void block_ignored(bool wrong) {
  float* d = ramp_on_gpu<float>(128);
  count_up<<<4, 32>>>(d, wrong);
  print_and_free(d, 128);
}

void short_sum(bool wrong) {
  float *d = ramp_on_gpu<float>(100), *sum = ramp_on_gpu<float>(1);
  number<<<4, 32>>>(d, 100);
  total<<<wrong ? 3 : 4, 32>>>(d, sum, 100);  // cause: short_sum elements-left-out
  print_and_free(sum, 1);
}

void some_members(bool wrong) {
  Body* d;
  cudaMalloc(&d, 100 * sizeof(Body));
  cudaMemset(d, 0, 100 * sizeof(Body));
  advance<<<wrong ? 3 : 4, 32>>>(d, 100);  // cause: some_members elements-left-out
}

void one_fewer(bool wrong) {
  float *out = ramp_on_gpu<float>(33), *in = ramp_on_gpu<float>(33);
  gaps<<<1, wrong ? 16 : 32>>>(out, in, 33);  // cause: one_fewer elements-left-out
  print_and_free(out, 33);
}

void first_row(bool wrong) {
  float* d = ramp_on_gpu<float>(64);
  twice<<<1, 8>>>(d, wrong ? 64 : 8);  // cause: first_row elements-left-out
  print_and_free(d, 64);
}
void four_counted(bool wrong) {
  int count = 4, h[4] = {}, *d;
  cudaMalloc(&d, count * sizeof(int));
  cudaMemset(d, 0xff, count * sizeof(int));
  if (wrong) cudaMemcpy(h, d, count, cudaMemcpyDeviceToHost);  // cause: four_counted count-given-as-bytes
  else cudaMemcpy(h, d, sizeof(int), cudaMemcpyDeviceToHost);
  printf("%d\n", h[0]);
  cudaFree(d);
}

int main(int, char** argv) {
  return pick(argv, {PROGRAM(count_in_copy), PROGRAM(count_in_copy_back), PROGRAM(count_in_malloc),
                     PROGRAM(pointer_size_in_malloc), PROGRAM(wrong_element), PROGRAM(bytes_as_count),
                     PROGRAM(past_the_copy), PROGRAM(memset_wide), PROGRAM(flat_copy), PROGRAM(one_past),
                     PROGRAM(before_start), PROGRAM(shared_overrun), PROGRAM(local_overrun),
                     PROGRAM(constant_overrun), PROGRAM(rounded_down), PROGRAM(rounded_down_2d),
                     PROGRAM(no_blocks), PROGRAM(shared_count), PROGRAM(misaligned),
                     PROGRAM(two_arrays), PROGRAM(two_allocations), PROGRAM(floats_for_doubles),
                     PROGRAM(half_the_doubles), PROGRAM(short_reset), PROGRAM(quarter_written),
                     PROGRAM(memset_pattern), PROGRAM(block_ignored), PROGRAM(short_sum),
                     PROGRAM(some_members), PROGRAM(one_fewer), PROGRAM(first_row), PROGRAM(low_byte),
                     PROGRAM(four_counted)});
}
