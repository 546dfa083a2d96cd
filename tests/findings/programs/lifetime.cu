#include "pick.h"

__global__ void twice(float* p) { p[threadIdx.x] *= 2; }
__global__ void total(const float* p, float* sum) { atomicAdd(sum, p[threadIdx.x]); }
__global__ void tally(float* p, bool wrong) {
  __shared__ float sum;
  if (threadIdx.x == 0 && !wrong) sum = 0;
  __syncthreads();
  atomicAdd(&sum, p[threadIdx.x]);  // cause: shared_not_zeroed never-written
  __syncthreads();
  p[threadIdx.x] = sum;
}
__global__ void scratch(float* p, size_t bytes) {
  float* mine = (float*)malloc(bytes);  // cause: heap_full device-malloc-failed
  mine[0] = p[threadIdx.x];
  p[threadIdx.x] = mine[0] + 1;
  __syncthreads();
  free(mine);
}
__global__ void early_free(float* p, bool wrong) {
  float* mine = new float(2);
  if (wrong) delete mine;  // cause: heap_freed use-after-free
  p[0] = *mine;
  if (!wrong) delete mine;
}

struct Owner {
  float* data = ramp_on_gpu<float>(8);
  ~Owner() { cudaFree(data); }
};

void kernel_after_free(bool wrong) {
  float *d = ramp_on_gpu<float>(8), *other = ramp_on_gpu<float>(8);
  if (wrong) cudaFree(d);  // cause: kernel_after_free use-after-free
  twice<<<1, 8>>>(d);
  if (!wrong) print_and_free(d, 8);
  print_and_free(other, 8);
}

void copy_after_free(bool wrong) {
  float h[8], *d = ramp_on_gpu<float>(8);
  twice<<<1, 8>>>(d);
  if (wrong) cudaFree(d);  // cause: copy_after_free use-after-free
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
}

void host_after_free(bool wrong) {
  float *m, *again;
  cudaMallocManaged(&m, 32);
  m[7] = 1;
  if (wrong) cudaFree(m);  // cause: host_after_free use-after-free
  printf("%g\n", m[7]);
  if (!wrong) cudaFree(m);
  cudaMallocManaged(&again, 32);
  again[7] = 2;
  cudaFree(again);
}

void freed_twice(bool wrong) {
  float *d = ramp_on_gpu<float>(8), *alias = d;
  print_and_free(d, 8);
  if (wrong) cudaFree(alias);  // cause: freed_twice double-free
}

void copied_owner(bool wrong) {
  Owner first;
  if (!wrong) return;
  Owner second = first;  // cause: copied_owner copied-owner-frees
  printf("%d\n", second.data == first.data);
}

void freed_midway(bool wrong) {
  float* d = ramp_on_gpu<float>(8);
  cudaFree(d + wrong);  // cause: freed_midway bad-free
}

void host_free(bool wrong) {
  float* d = ramp_on_gpu<float>(8);
  if (wrong) free(d);  // cause: host_free bad-free
  else cudaFree(d);
}

void sum_not_zeroed(bool wrong) {
  float *d = ramp_on_gpu<float>(8), *sum;
  cudaMalloc(&sum, 4);  // cause: sum_not_zeroed never-written
  if (!wrong) cudaMemset(sum, 0, 4);
  total<<<1, 8>>>(d, sum);
  print_and_free(sum, 1);
}

void wrong_buffer_back(bool wrong) {
  float h[8], *d = ramp_on_gpu<float>(8), *spare;
  cudaMalloc(&spare, sizeof h);
  twice<<<1, 8>>>(d);
  cudaMemcpy(h, wrong ? spare : d, sizeof h, cudaMemcpyDeviceToHost);  // cause: wrong_buffer_back never-written
}

void shared_not_zeroed(bool wrong) {
  float* d = ramp_on_gpu<float>(8);
  tally<<<1, 8>>>(d, wrong);
  print_and_free(d, 8);
}

void heap_full(bool wrong) {
  float* d = ramp_on_gpu<float>(32);
  scratch<<<1, 32>>>(d, wrong ? 1 << 20 : 64);
  print_and_free(d, 32);
}

void heap_freed(bool wrong) {
  float* d = ramp_on_gpu<float>(1);
  early_free<<<1, 1>>>(d, wrong);
  print_and_free(d, 1);
}

void too_large(bool wrong) {
  float* d = nullptr;
  cudaMalloc(&d, wrong ? size_t(1) << 50 : 32);  // cause: too_large call-failed
  cudaMemset(d, 0, 32);
  print_and_free(d, 8);
}

void heap_raised_late(bool wrong) {
  float* d = ramp_on_gpu<float>(8);
  if (!wrong) cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20);
  scratch<<<1, 8>>>(d, 4);
  cudaDeviceSynchronize();
  if (wrong) cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20);  // cause: heap_raised_late call-failed
  print_and_free(d, 8);
}

void leaked(bool wrong) {
  float* d;
  cudaMalloc(&d, 32);  // cause: leaked leak
  if (!wrong) cudaFree(d);
}

void no_retry(bool wrong) {
  float* d;
  if (cudaMalloc(&d, size_t(1) << 50) == cudaSuccess || wrong) return;  // cause: no_retry call-failed
  if (cudaMalloc(&d, 32) == cudaSuccess) cudaFree(d);
}

void asked_afterwards(bool wrong) {
  twice<<<1, 2000>>>(nullptr);
  if (!wrong) puts(cudaGetErrorName(cudaGetLastError()));
}

int main(int, char** argv) {
  return pick(argv, {PROGRAM(kernel_after_free), PROGRAM(copy_after_free), PROGRAM(freed_twice),
                     PROGRAM(copied_owner), PROGRAM(freed_midway), PROGRAM(host_free), PROGRAM(sum_not_zeroed),
                     PROGRAM(wrong_buffer_back), PROGRAM(shared_not_zeroed), PROGRAM(heap_full),
                     PROGRAM(heap_freed), PROGRAM(too_large), PROGRAM(heap_raised_late), PROGRAM(leaked),
                     PROGRAM(no_retry), PROGRAM(host_after_free), PROGRAM(asked_afterwards)});
}
