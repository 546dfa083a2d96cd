// Shows whatever an earlier run in the same process has left behind.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

__device__ int total = 100;
int runs = 0;

struct Buffer {
  int* data = nullptr;
  Buffer() {
#ifdef GREETS
    printf("hello ");
#endif
#ifdef ALLOCATES_EARLY
    cudaMalloc(&data, sizeof(int));
#endif
  }
  ~Buffer() {
#ifdef FREES_LATE
    printf(" bye %d", cudaFree(data));
#endif
  }
} buffer;

__global__ void add(int* out, int n) { *out = total += n; }

int main(int, char** argv) {
  if (buffer.data == nullptr) cudaMalloc(&buffer.data, sizeof(int));
  add<<<1, 1>>>(buffer.data, atoi(argv[1]));
  int result = 0;
  cudaMemcpy(&result, buffer.data, sizeof result, cudaMemcpyDeviceToHost);
#ifndef FREES_LATE
  cudaFree(buffer.data);
#endif
  printf("run %d gives %d", ++runs, result);
  fprintf(stderr, "%d", getpid());
}
