// cuRAND's generators. NVIDIA's own library can run each on the host, and gives the GPU's numbers there.
#include <algorithm>

#include "simulator/api/entry.h"
#include "simulator/api/streams.h"
#include "simulator/libraries/nvidia_library.h"

namespace tutor::simulator {
namespace {

constexpr int curand_launch_failure = 201;

int call_nvidia_curand(const char* name, auto... arguments) {
    return call_nvidia("libcurand", name, arguments...);
}

template <class Number>
int generate(const char* name, Handle generator, Number* to, std::size_t count, auto... parameters) {
    std::optional<Handle> stream;
    with_gpu([&](Gpu& gpu) {
        if (gpu.streams_of_generators.contains(generator)) stream = gpu.streams_of_generators[generator];
    });
    if (!stream) return call_nvidia_curand(name, generator, to, count, parameters...);
    const auto numbers = std::make_shared<std::vector<Number>>(count);
    const int status = call_nvidia_curand(name, generator, numbers->data(), count, parameters...);
    if (status != 0 || count == 0) return status;
    const cudaError_t error = runtime_call([&](Gpu& gpu) {
        enqueue(gpu, *stream, [&gpu, numbers, address = address_of(to), size = count * sizeof(Number)] {
            const MemoryBlock* block = gpu.memory.block_at(address);
            if (block == nullptr || !block->holds(address, size))
                return void(gpu.fault = cudaErrorIllegalAddress);
            gpu.memory.copy(address, address_of(numbers->data()), size);
        });
    });
    return error == cudaSuccess ? 0 : curand_launch_failure;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's
extern "C" {

int curandCreateGeneratorHost(Handle* generator, int kind) {
    return call_nvidia_curand(__func__, generator, kind);
}

int curandCreateGenerator(Handle* generator, int kind) {
    const int status = curandCreateGeneratorHost(generator, kind);
    if (status == 0) with_gpu([&](Gpu& gpu) { gpu.streams_of_generators[*generator] = 0; });
    return status;
}

int curandDestroyGenerator(Handle generator) {
    with_gpu([&](Gpu& gpu) { gpu.streams_of_generators.erase(generator); });
    return call_nvidia_curand(__func__, generator);
}

int curandSetStream(Handle generator, Handle stream) {
    with_gpu([&](Gpu& gpu) {
        if (gpu.streams_of_generators.contains(generator)) gpu.streams_of_generators[generator] = stream;
    });
    return 0;
}

int curandSetPseudoRandomGeneratorSeed(Handle generator, unsigned long long seed) {
    return call_nvidia_curand(__func__, generator, seed);
}
int curandSetGeneratorOffset(Handle generator, unsigned long long offset) {
    return call_nvidia_curand(__func__, generator, offset);
}
int curandSetGeneratorOrdering(Handle generator, int order) {
    return call_nvidia_curand(__func__, generator, order);
}
int curandSetQuasiRandomGeneratorDimensions(Handle generator, unsigned count) {
    return call_nvidia_curand(__func__, generator, count);
}
int curandGetDirectionVectors32(void* vectors, int set) {
    return call_nvidia_curand(__func__, vectors, set);
}
int curandGetDirectionVectors64(void* vectors, int set) {
    return call_nvidia_curand(__func__, vectors, set);
}

int curandGenerate(Handle generator, unsigned* to, std::size_t count) {
    return generate(__func__, generator, to, count);
}
int curandGenerateUniform(Handle generator, float* to, std::size_t count) {
    return generate(__func__, generator, to, count);
}
int curandGenerateUniformDouble(Handle generator, double* to, std::size_t count) {
    return generate(__func__, generator, to, count);
}
int curandGenerateNormal(Handle generator, float* to, std::size_t count, float mean, float deviation) {
    return generate(__func__, generator, to, count, mean, deviation);
}
int curandGenerateNormalDouble(Handle generator, double* to, std::size_t count, double mean,
                               double deviation) {
    return generate(__func__, generator, to, count, mean, deviation);
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)

}  // namespace tutor::simulator
