// Host loops that are off by one. A loop's own text decides, so each twin is a function of its own.
#include <chrono>
#include <vector>

#include "pick.h"

constexpr int n = 40, large = 2000;

__global__ void twice(int* p, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) p[i] *= 2;
}
__global__ void rise(const int* in, int* out, int count) {
  const int i = threadIdx.x;
  out[i] = i + 1 < count ? in[i + 1] - in[i] : 0;
}

int* room_for(int count) {
  int* d;
  cudaMalloc(&d, count * sizeof(int));
  return d;
}
void double_and_print(int* d, int count) {
  twice<<<(count + 63) / 64, 64>>>(d, count);
  print_and_free(d, count);
}
int* doubled_ramp() {
  int* d = ramp_on_gpu<int>(n);
  twice<<<1, 64>>>(d, n);
  return d;
}

void vector_from_one_wrong() {
  std::vector<int> h(n);
  for (int i = 1; i < n; i++) h[i] = i % 7 + 1;  // cause: vector_from_one loop-skips-element
  int* d = room_for(n);
  cudaMemcpy(d, h.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  double_and_print(d, n);
}
void vector_from_one_right() {
  std::vector<int> h(n);
  for (int i = 0; i < n; i++) h[i] = i % 7 + 1;
  int* d = room_for(n);
  cudaMemcpy(d, h.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  double_and_print(d, n);
}
void long_fill_wrong() {
  int* h = (int*)malloc(large * sizeof(int));
  for (int i = 0; i < large - 1; i++) h[i] = i;  // cause: long_fill loop-skips-element
  int* d = room_for(large);
  cudaMemcpy(d, h, large * sizeof(int), cudaMemcpyHostToDevice);
  double_and_print(d, large);
}
void long_fill_right() {
  int* h = (int*)malloc(large * sizeof(int));
  for (int i = 0; i < large - 1; i++) h[i] = i;
  h[large - 1] = -1;
  int* d = room_for(large);
  cudaMemcpy(d, h, large * sizeof(int), cudaMemcpyHostToDevice);
  double_and_print(d, large);
}
void managed_fill_wrong() {
  int* both;
  cudaMallocManaged(&both, large * sizeof(int));
  for (int i = 0; i < large - 1; i++) both[i] = i;  // cause: managed_fill loop-skips-element
  twice<<<32, 64>>>(both, large);
  cudaDeviceSynchronize();
}
void managed_fill_right() {
  int* both;
  cudaMallocManaged(&both, large * sizeof(int));
  for (int i = 0; i < large; i++) both[i] = i;
  twice<<<32, 64>>>(both, large);
  cudaDeviceSynchronize();
}
void last_result_wrong() {
  int h[n], total = 0;
  cudaMemcpy(h, doubled_ramp(), sizeof h, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n - 1; i++) total += h[i];  // cause: last_result loop-skips-element
  printf("%d\n", total);
}
void last_result_right() {
  int h[n], total = 0;
  cudaMemcpy(h, doubled_ramp(), sizeof h, cudaMemcpyDeviceToHost);
  for (int i = 0; i <= n - 1; i++) total += h[i];
  printf("%d\n", total);
}
void first_result_wrong() {
  int h[n], *d = doubled_ramp();
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  for (int i = 1; i < n; i++) printf("%d\n", h[i]);  // cause: first_result loop-skips-element
  cudaFree(d);
}
void first_result_right() {
  int h[n], *d = doubled_ramp();
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; i++) printf("%d\n", h[i]);
  cudaFree(d);
}
void past_the_stack_array_wrong() {
  int h[n], total = 0;
  cudaMemcpy(h, doubled_ramp(), sizeof h, cudaMemcpyDeviceToHost);
  for (int i = 0; i <= n; i++) total += h[i];  // cause: past_the_stack_array host-buffer-overrun
  printf("%d\n", total);
}
void past_the_stack_array_right() {
  int h[n], total = 0;
  cudaMemcpy(h, doubled_ramp(), sizeof h, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; i++) total += h[i];
  printf("%d\n", total);
}
void past_the_results_wrong() {
  int h[2 * n], total = 0;
  cudaMemcpy(h, doubled_ramp(), n * sizeof(int), cudaMemcpyDeviceToHost);
  for (int i = 0; i <= n; i++) total += h[i];  // cause: past_the_results never-written
  printf("%d\n", total);
}
void past_the_results_right() {
  int h[2 * n], total = 0;
  h[n] = 1;
  cudaMemcpy(h, doubled_ramp(), n * sizeof(int), cudaMemcpyDeviceToHost);
  for (int i = 0; i <= n; i++) total += h[i];
  printf("%d\n", total);
}

// The rest are correct, and look like the mistakes above.
void last_apart(bool) {
  int h[n];
  cudaMemcpy(h, doubled_ramp(), sizeof h, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n - 1; i++) printf("%d, ", h[i]);
  printf("%d\n", h[n - 1]);
}
void last_by_pointer(bool) {
  int h[n], *last = &h[n - 1];
  cudaMemcpy(h, doubled_ramp(), sizeof h, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n - 1; i++) printf("%d, ", h[i]);
  printf("%d\n", *last);
}
void fetch_and_list(int* h) {
  int* d = doubled_ramp();
  cudaMemcpy(h, d, n * sizeof(int), cudaMemcpyDeviceToHost);
  for (int i = 0; i < n - 1; i++) printf("%d, ", h[i]);
}
void last_in_caller(bool) {
  int h[n];
  fetch_and_list(h);
  printf("%d\n", h[n - 1]);
}
void differences(bool) {
  int h[n], *d = room_for(n);
  rise<<<1, n>>>(ramp_on_gpu<int>(n), d, n);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n - 1; i++) printf("%d\n", h[i]);
}
void zero_by_formula(bool) {
  std::vector<int> h(n);
  for (int i = 1; i < n; i++) h[i] = i * i + 2 * i;
  int* d = room_for(n);
  cudaMemcpy(d, h.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  double_and_print(d, n);
}
void ring(bool) {
  std::vector<int> next(n);
  for (int i = 0; i < n - 1; i++) next[i] = i + 1;
  int* d = room_for(n);
  cudaMemcpy(d, next.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  double_and_print(d, n);
}
void zero_asked_for(bool) {
  std::vector<int> h(n, 0);
  static int kept[n];
  for (int i = 1; i < n; i++) h[i] = i + 1;
  for (int i = 1; i < n; i++) kept[i] = i + 1;
  int* d = room_for(2 * n);
  cudaMemcpy(d, h.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemcpy(d + n, kept, sizeof kept, cudaMemcpyHostToDevice);
  double_and_print(d, 2 * n);
}
void unread_end(bool) {
  int* h = (int*)malloc(large * sizeof(int));
  for (int i = 0; i < large - 1; i++) h[i] = i;
  int* d = room_for(large);
  cudaMemcpy(d, h, large * sizeof(int), cudaMemcpyHostToDevice);
  double_and_print(d, large - 1);
}
void guarded_end(bool) {
  int h[n];
  cudaMemcpy(h, doubled_ramp(), sizeof h, cudaMemcpyDeviceToHost);
  for (int i = 0; i <= n; i++) printf("%d\n", i < n ? h[i] : 0);
  for (int i = 0; i <= n; i++) {
    if (i == n) puts("done");
    else printf("%d\n", h[i]);
  }
}
void compiled_out(bool) {
  int h[n];
  cudaMemcpy(h, doubled_ramp(), sizeof h, cudaMemcpyDeviceToHost);
#if 0
  puts("all");
  for (int i = 0; i <= n; i++) printf("%d\n", h[i]);
#endif
  printf("%d\n", h[0]);
}
void only_timed(bool) {
  int* d = ramp_on_gpu<int>(n);
  const auto start = std::chrono::steady_clock::now();
  twice<<<1, 64>>>(d, n);
  cudaDeviceSynchronize();
  printf("%g s\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}

#define TWINS(name) Program{#name, [](bool wrong) { wrong ? name##_wrong() : name##_right(); }}

int main(int, char** argv) {
  return pick(argv, {TWINS(vector_from_one), TWINS(long_fill), TWINS(managed_fill), TWINS(last_result), TWINS(first_result),
                     TWINS(past_the_stack_array), TWINS(past_the_results), PROGRAM(last_apart), PROGRAM(last_by_pointer),
                     PROGRAM(last_in_caller), PROGRAM(differences), PROGRAM(zero_by_formula), PROGRAM(ring),
                     PROGRAM(zero_asked_for), PROGRAM(unread_end), PROGRAM(guarded_end), PROGRAM(compiled_out),
                     PROGRAM(only_timed)});
}
