// Ends in the way that its argument names, after one CUDA call.
#include <signal.h>
#include <unistd.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <stdexcept>

__global__ void spin(volatile int* flag) { while (*flag == 0) {} }
__global__ void store(int* to) { *to = 1; }
int deeper(int n) { return deeper(n + 1) + 1; }

int main(int, char** argv) {
  auto is = [&](const char* name) { return strcmp(argv[1], name) == 0; };
  int* d;
  cudaMalloc(&d, 4);
  printf("started\n");
  if (is("exit")) exit(7);  // line 19
  if (is("quick_exit")) _exit(8);
  if (is("null")) *(volatile int*)nullptr = 1;  // line 21
  if (is("throw")) throw std::runtime_error("thrown");
  if (is("recursion")) deeper(0);
  if (is("loop")) for (volatile int i = 0;; i = i + 1) {}  // line 24
  if (is("flood")) for (;;) puts("a line of output that never ends");
  if (is("kernel_loop")) cudaMemset(d, 0, 4), spin<<<1, 1>>>(d), cudaDeviceSynchronize();  // line 26
  if (is("unseen_fault")) store<<<1, 1>>>(nullptr);
  if (is("fault")) store<<<1, 1>>>(nullptr), cudaDeviceSynchronize();
  char bus[32];
  if (is("bus")) cudaDeviceGetPCIBusId(bus, sizeof bus, 0);  // line 30
  if (is("kill_runner")) kill(getppid(), 9), pause();
  if (int n; is("input") && scanf("%d", &n) == 1) printf("%d\n", 2 * n);
  if (is("append")) std::ofstream("log.txt", std::ios::app) << "once\n";
  if (is("latin1")) printf("caf\xe9\n");
  cudaFree(d);
}
