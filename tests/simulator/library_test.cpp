// What only the simulator does. What it shares with a GPU is tested against one, in tests/hardware.
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cstring>
#include <thread>

#include "simulator/api/handles.h"
#include "trace/simulator_link.h"

extern "C" tutor::SimulatorLink* cuda_tutor_simulator_link();

namespace tutor::simulator {
namespace {

constexpr const char* increment_ptx = R"(
.version 7.0
.target sm_75
.address_size 64
.visible .entry increment(.param .u64 counter) {
    .reg .b32 %r<2>;
    .reg .b64 %d<1>;
    ld.param.u64 %d0, [counter];
    atom.global.add.u32 %r0, [%d0], 1;
    ret;
})";

class Simulator : public testing::Test {
protected:
    void SetUp() override {
        use_toolkit(CUDART_VERSION);
        ASSERT_EQ(cudaMalloc(&counter, 8), cudaSuccess);
        ASSERT_EQ(cudaMemset(counter, 0, 4), cudaSuccess);
        CUmodule module = nullptr;
        ASSERT_EQ(cuModuleLoadData(&module, increment_ptx), CUDA_SUCCESS);
        ASSERT_EQ(cuModuleGetFunction(&kernel, module, "increment"), CUDA_SUCCESS);
    }

    void TearDown() override {
        cudaDeviceReset();
        link.set_up({});
    }

    void use_toolkit(int toolkit) {
        link.set_up({.toolkit = toolkit,
                     .notice = [this](const std::string& sentence) { notices.push_back(sentence); }});
    }

    CUresult increment(void* target, unsigned blocks = 1) {
        std::array<void*, 1> arguments{&target};
        return cuLaunchKernel(kernel, blocks, 1, 1, 1, 1, 1, 0, nullptr, arguments.data(), nullptr);
    }

    /// -1 if it cannot be read.
    int peek_counter() {
        int value = -1;
        std::array<ByteState, 4> states{};
        link.peek(address_of(counter), 4, reinterpret_cast<std::uint8_t*>(&value), states.data());
        return value;
    }

    SimulatorLink& link = *cuda_tutor_simulator_link();
    std::vector<std::string> notices;
    void* counter = nullptr;
    CUfunction kernel = nullptr;
};

template <class... Arguments>
cudaError_t call_by_name(const char* name, Arguments... arguments) {
    return reinterpret_cast<cudaError_t (*)(Arguments...)>(dlsym(RTLD_DEFAULT, name))(arguments...);
}

TEST_F(Simulator, LookingRunsNothingAndSeesEachLaunchsOwnResult) {
    std::vector<int> seen;
    int reports = 0;
    for (int launch = 0; launch < 2; ++launch) {
        increment(counter);
        link.on_launch_done([&](const KernelReport&) { ++reports; });
        link.after_queued_work([&] { seen.push_back(peek_counter()); });
    }
    EXPECT_EQ(peek_counter(), 0);
    EXPECT_EQ(reports, 0);
    EXPECT_EQ(link.finish(), 0);
    EXPECT_THAT(seen, testing::ElementsAre(1, 2));
    EXPECT_EQ(reports, 2);
}

TEST_F(Simulator, PeekTellsUnwrittenBytesAndStaysInsideTheBlock) {
    std::array<std::uint8_t, 9> bytes{};
    std::array<ByteState, 9> states{};
    ASSERT_TRUE(link.peek(address_of(counter), 8, bytes.data(), states.data()));
    EXPECT_EQ(states[3], ByteState::known);
    EXPECT_EQ(states[4], ByteState::unwritten);
    EXPECT_FALSE(link.peek(address_of(counter), 9, bytes.data(), states.data()));
}

// In a child process, since a fault is for good.
TEST_F(Simulator, AFaultDropsLaterLaunchesAndHidesMemory) {
    const auto fault = [&] {
        increment(nullptr);
        increment(counter);
        link.on_launch_done([](const KernelReport&) { std::fputs("ran; ", stderr); });
        link.after_queued_work([&] { std::fprintf(stderr, "saw %d; ", peek_counter()); });
        std::fprintf(stderr, "error %d", link.finish());
        std::_Exit(0);
    };
    EXPECT_EXIT(fault(), testing::ExitedWithCode(0), "^saw -1; error 700$");
}

TEST_F(Simulator, LaunchesWithNoWaitDoNotPileUp) {
    for (int launch = 0; launch < 3000; ++launch) increment(counter);
    EXPECT_EQ(peek_counter(), 3000 - 1024);
}

TEST_F(Simulator, HostThreadsMayCallAtOnce) {
    const auto work = [&] {
        for (int turn = 0; turn < 200; ++turn) {
            void* scratch = nullptr;
            EXPECT_EQ(cudaMalloc(&scratch, 100), cudaSuccess);
            EXPECT_EQ(increment(counter), CUDA_SUCCESS);
            EXPECT_EQ(cudaFree(scratch), cudaSuccess);
        }
    };
    { const std::array<std::jthread, 3> threads{std::jthread(work), std::jthread(work), std::jthread(work)}; }
    EXPECT_EQ(peek_counter(), 600);
}

TEST_F(Simulator, EventTimesRepeatGrowWithTheWorkAndAreAnnouncedOnce) {
    cudaEvent_t start = nullptr;
    cudaEvent_t stop = nullptr;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    const auto time_of = [&](unsigned blocks) {
        float milliseconds = 0;
        cudaEventRecord(start);
        increment(counter, blocks);
        cudaEventRecord(stop);
        cudaEventSynchronize(stop);
        EXPECT_EQ(cudaEventElapsedTime(&milliseconds, start, stop), cudaSuccess);
        return milliseconds;
    };
    EXPECT_FLOAT_EQ(time_of(10), time_of(10));
    EXPECT_GT(time_of(1000), time_of(10));
    EXPECT_THAT(notices, testing::ElementsAre(testing::HasSubstr("simulated")));
}

TEST_F(Simulator, PropertiesSaySimulatedAndMatchTheHeadersLayout) {
    cudaDeviceProp properties;
    ASSERT_EQ(cudaGetDeviceProperties(&properties, 0), cudaSuccess);
    EXPECT_THAT(properties.name, testing::HasSubstr("simulated"));
    const std::pair<int, cudaDeviceAttr> pairs[] = {
        {properties.major, cudaDevAttrComputeCapabilityMajor},
        {properties.multiProcessorCount, cudaDevAttrMultiProcessorCount},
        {properties.maxTexture3D[2], cudaDevAttrMaxTexture3DDepth},
        {properties.l2CacheSize, cudaDevAttrL2CacheSize},
        {properties.sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin},
        {properties.memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported},
    };
    for (const auto& [field, attribute] : pairs) {
        int value = 0;
        ASSERT_EQ(cudaDeviceGetAttribute(&value, attribute, 0), cudaSuccess);
        EXPECT_NE(value, 0) << attribute;
        EXPECT_EQ(field, value) << attribute;
    }
}

TEST_F(Simulator, PropertiesFollowTheProgramsToolkit) {
    struct Layout {
        int toolkit;
        std::size_t size;
        std::size_t offset_of_blocks_per_multiprocessor;
    };
    for (const Layout layout : {Layout{12040, 1032, 712}, Layout{13000, 1008, 688}}) {
        use_toolkit(layout.toolkit);
        std::vector<int> words(300, -1);
        ASSERT_EQ(call_by_name("cudaGetDeviceProperties", words.data(), 0), cudaSuccess);
        EXPECT_EQ(words[layout.offset_of_blocks_per_multiprocessor / 4], 16);
        EXPECT_EQ(words[layout.size / 4 - 1], 0);
        EXPECT_EQ(words[layout.size / 4], -1);
    }
}

TEST_F(Simulator, PrefetchTakesTheArgumentsOfTheProgramsToolkit) {
    void* managed = nullptr;
    ASSERT_EQ(cudaMallocManaged(&managed, 8), cudaSuccess);
    const std::size_t size = 8;
    use_toolkit(12040);
    EXPECT_EQ(call_by_name("cudaMemPrefetchAsync", managed, size, 0, nullptr), cudaSuccess);
    EXPECT_EQ(call_by_name("cudaMemPrefetchAsync", managed, size, 1, nullptr), cudaErrorInvalidDevice);
    use_toolkit(13000);
    const cudaMemLocation device{cudaMemLocationTypeDevice, 0};
    EXPECT_EQ(call_by_name("cudaMemPrefetchAsync", managed, size, device, 0, nullptr), cudaSuccess);
}

TEST_F(Simulator, WhatItCannotDoIsRefusedByName) {
    CUmodule module = nullptr;
    EXPECT_EXIT(cuModuleLoadData(&module, "\177ELF"), testing::ExitedWithCode(3), "does not support .*cubin");
    EXPECT_EQ(dlsym(RTLD_DEFAULT, "cudaMallocMipmappedArray"), nullptr);
}

}  // namespace
}  // namespace tutor::simulator
