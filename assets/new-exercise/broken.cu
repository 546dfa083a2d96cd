// Halve each element of an array on the GPU.
// Usage: a.out n first
#include <cstdio>
#include <cstdlib>

__global__ void halve(float* data, int n) {
  int i = threadIdx.x;
  if (i < n) data[i] /= 2;
}

int main(int argc, char** argv) {
  int n = argc > 1 ? atoi(argv[1]) : 8;
  int first = argc > 2 ? atoi(argv[2]) : 1;
  size_t bytes = n * sizeof(float);
  float* h_data = (float*)malloc(bytes);
  for (int i = 0; i < n; i++) h_data[i] = first + i;

  float* d_data;
  cudaMalloc(&d_data, bytes);
  cudaMemcpy(d_data, h_data, bytes, cudaMemcpyHostToDevice);
  halve<<<1, 32>>>(d_data, n);
  cudaMemcpy(h_data, d_data, bytes, cudaMemcpyDeviceToHost);
  cudaFree(d_data);

  for (int i = 0; i < n; i++) printf("%g\n", h_data[i]);
  free(h_data);
}
