#include "simulator/api/properties.h"

#include <cuda.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cstring>

#include "simulator/api/toolkit.h"

namespace tutor::simulator {
namespace {

enum class FieldForm { integer, size, old_integer };

/// One number of cudaDeviceProp, and the attribute that gives the same, if any does.
struct PropertyField {
    int attribute = 0;
    std::int64_t value = 0;
    FieldForm form = FieldForm::integer;
};

constexpr FieldForm size_field = FieldForm::size;
constexpr FieldForm before_13 = FieldForm::old_integer;
constexpr int no_attribute = 0;
constexpr int cooperative_multi_device_launch = 96;  // CUDA 13 has no name for it.

// In the order of cudaDeviceProp, from after its identifiers to the last field that is not zero here.
// They are a T4's, but for its size.
constexpr PropertyField property_fields[] = {
    {no_attribute, DeviceMemory::capacity, size_field},
    {cudaDevAttrMaxSharedMemoryPerBlock, default_shared_bytes, size_field},
    {cudaDevAttrMaxRegistersPerBlock, multiprocessor_registers},
    {cudaDevAttrWarpSize, warp_size},
    {cudaDevAttrMaxPitch, 0x7fff'ffff, size_field},
    {cudaDevAttrMaxThreadsPerBlock, max_block_threads},
    {cudaDevAttrMaxBlockDimX, max_block.x},
    {cudaDevAttrMaxBlockDimY, max_block.y},
    {cudaDevAttrMaxBlockDimZ, max_block.z},
    {cudaDevAttrMaxGridDimX, max_grid.x},
    {cudaDevAttrMaxGridDimY, max_grid.y},
    {cudaDevAttrMaxGridDimZ, max_grid.z},
    {cudaDevAttrClockRate, 1'500'000, before_13},
    {cudaDevAttrTotalConstantMemory, 64 << 10, size_field},
    {cudaDevAttrComputeCapabilityMajor, 7},
    {cudaDevAttrComputeCapabilityMinor, 5},
    {cudaDevAttrTextureAlignment, DeviceMemory::granule, size_field},
    {cudaDevAttrTexturePitchAlignment, 32, size_field},
    {cudaDevAttrGpuOverlap, 1, before_13},
    {cudaDevAttrMultiProcessorCount, 16},
    {cudaDevAttrKernelExecTimeout, 0, before_13},
    {cudaDevAttrIntegrated, 0},
    {cudaDevAttrCanMapHostMemory, 1},
    {cudaDevAttrComputeMode, cudaComputeModeDefault, before_13},
    {cudaDevAttrMaxTexture1DWidth, 131072},
    {cudaDevAttrMaxTexture1DMipmappedWidth, 32768},
    {cudaDevAttrMaxTexture1DLinearWidth, 1 << 28, before_13},
    {cudaDevAttrMaxTexture2DWidth, 131072},
    {cudaDevAttrMaxTexture2DHeight, 65536},
    {cudaDevAttrMaxTexture2DMipmappedWidth, 32768},
    {cudaDevAttrMaxTexture2DMipmappedHeight, 32768},
    {cudaDevAttrMaxTexture2DLinearWidth, 131072},
    {cudaDevAttrMaxTexture2DLinearHeight, 65000},
    {cudaDevAttrMaxTexture2DLinearPitch, 2097120},
    {cudaDevAttrMaxTexture2DGatherWidth, 32768},
    {cudaDevAttrMaxTexture2DGatherHeight, 32768},
    {cudaDevAttrMaxTexture3DWidth, 16384},
    {cudaDevAttrMaxTexture3DHeight, 16384},
    {cudaDevAttrMaxTexture3DDepth, 16384},
    {cudaDevAttrMaxTexture3DWidthAlt, 8192},
    {cudaDevAttrMaxTexture3DHeightAlt, 8192},
    {cudaDevAttrMaxTexture3DDepthAlt, 32768},
    {cudaDevAttrMaxTextureCubemapWidth, 32768},
    {cudaDevAttrMaxTexture1DLayeredWidth, 32768},
    {cudaDevAttrMaxTexture1DLayeredLayers, 2048},
    {cudaDevAttrMaxTexture2DLayeredWidth, 32768},
    {cudaDevAttrMaxTexture2DLayeredHeight, 32768},
    {cudaDevAttrMaxTexture2DLayeredLayers, 2048},
    {cudaDevAttrMaxTextureCubemapLayeredWidth, 32768},
    {cudaDevAttrMaxTextureCubemapLayeredLayers, 2046},
    {cudaDevAttrMaxSurface1DWidth, 32768},
    {cudaDevAttrMaxSurface2DWidth, 131072},
    {cudaDevAttrMaxSurface2DHeight, 65536},
    {cudaDevAttrMaxSurface3DWidth, 16384},
    {cudaDevAttrMaxSurface3DHeight, 16384},
    {cudaDevAttrMaxSurface3DDepth, 16384},
    {cudaDevAttrMaxSurface1DLayeredWidth, 32768},
    {cudaDevAttrMaxSurface1DLayeredLayers, 2048},
    {cudaDevAttrMaxSurface2DLayeredWidth, 32768},
    {cudaDevAttrMaxSurface2DLayeredHeight, 32768},
    {cudaDevAttrMaxSurface2DLayeredLayers, 2048},
    {cudaDevAttrMaxSurfaceCubemapWidth, 32768},
    {cudaDevAttrMaxSurfaceCubemapLayeredWidth, 32768},
    {cudaDevAttrMaxSurfaceCubemapLayeredLayers, 2046},
    {cudaDevAttrSurfaceAlignment, DeviceMemory::granule, size_field},
    {cudaDevAttrConcurrentKernels, 1},
    {cudaDevAttrEccEnabled, 0},
    {cudaDevAttrPciBusId, 0},
    {cudaDevAttrPciDeviceId, 0},
    {cudaDevAttrPciDomainId, 0},
    {cudaDevAttrTccDriver, 0},
    {cudaDevAttrAsyncEngineCount, 2},
    {cudaDevAttrUnifiedAddressing, 1},
    {cudaDevAttrMemoryClockRate, 5'000'000, before_13},
    {cudaDevAttrGlobalMemoryBusWidth, 256},
    {cudaDevAttrL2CacheSize, 4 << 20},
    {cudaDevAttrMaxPersistingL2CacheSize, 0},
    {cudaDevAttrMaxThreadsPerMultiProcessor, 1024},
    {cudaDevAttrStreamPrioritiesSupported, 1},
    {cudaDevAttrGlobalL1CacheSupported, 1},
    {cudaDevAttrLocalL1CacheSupported, 1},
    {cudaDevAttrMaxSharedMemoryPerMultiprocessor, 64 << 10, size_field},
    {cudaDevAttrMaxRegistersPerMultiprocessor, multiprocessor_registers},
    {cudaDevAttrManagedMemory, 1},
    {cudaDevAttrIsMultiGpuBoard, 0},
    {cudaDevAttrMultiGpuBoardGroupID, 0},
    {cudaDevAttrHostNativeAtomicSupported, 0},
    {cudaDevAttrSingleToDoublePrecisionPerfRatio, 32, before_13},
    {cudaDevAttrPageableMemoryAccess, 0},
    {cudaDevAttrConcurrentManagedAccess, 1},
    {cudaDevAttrComputePreemptionSupported, 1},
    {cudaDevAttrCanUseHostPointerForRegisteredMem, 1},
    {cudaDevAttrCooperativeLaunch, 1},
    {cooperative_multi_device_launch, 0, before_13},
    {cudaDevAttrMaxSharedMemoryPerBlockOptin, 64 << 10, size_field},
    {cudaDevAttrPageableMemoryAccessUsesHostPageTables, 0},
    {cudaDevAttrDirectManagedMemAccessFromHost, 0},
    {cudaDevAttrMaxBlocksPerMultiprocessor, 16},
    {cudaDevAttrMaxAccessPolicyWindowSize, 0},
    {cudaDevAttrReservedSharedMemoryPerBlock, 0, size_field},
    {cudaDevAttrHostRegisterSupported, 1},
    {cudaDevAttrSparseCudaArraySupported, 0},
    {cudaDevAttrHostRegisterReadOnlySupported, 0},
    {cudaDevAttrTimelineSemaphoreInteropSupported, 0},
    {cudaDevAttrMemoryPoolsSupported, 1},
};

/// Where a GPU from 8.0 on differs. The figures are an H100's.
constexpr std::pair<int, int> newer_attributes[] = {{cudaDevAttrMaxSharedMemoryPerBlockOptin, 227 << 10},
                                                    {cudaDevAttrMaxSharedMemoryPerMultiprocessor, 228 << 10},
                                                    {cudaDevAttrReservedSharedMemoryPerBlock, 1024},
                                                    {cudaDevAttrMaxThreadsPerMultiProcessor, 2048},
                                                    {cudaDevAttrMaxBlocksPerMultiprocessor, 32},
                                                    {cudaDevAttrL2CacheSize, 50 << 20},
                                                    {cudaDevAttrGlobalMemoryBusWidth, 5120},
                                                    {cudaDevAttrSingleToDoublePrecisionPerfRatio, 2}};

constexpr std::pair<int, std::string_view> missing_features[] = {
    {cudaDevAttrPageableMemoryAccess, "kernels that read ordinary host memory"},
    {cudaDevAttrMaxPersistingL2CacheSize, "persisting data in the L2 cache"},
    {cudaDevAttrClusterLaunch, "thread block clusters"},
    {CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, "virtual memory management"},
    {cudaDevAttrMemoryPoolSupportedHandleTypes, "memory pools that processes share"},
    {cudaDevAttrSparseCudaArraySupported, "sparse arrays"}};

bool fits_within(const Dim3& shape, const Dim3& most) {
    return shape.x - 1 < most.x && shape.y - 1 < most.y && shape.z - 1 < most.z;
}

}  // namespace

std::string device_name(const Gpu& gpu) {
    constexpr std::size_t longest = 255;
    return gpu.setup.device.name.empty() ? "CUDA Tutor simulated GPU"
                                         : gpu.setup.device.name.substr(0, longest);
}

int device_attribute(const Gpu& gpu, int attribute) {
    constexpr int newest_attribute = 147;
    require(attribute > 0 && attribute <= newest_attribute);
    const DeviceModel& model = gpu.setup.device;
    if (attribute < std::ssize(model.attributes)) return model.attributes[attribute];
    if (attribute == cudaDevAttrComputeCapabilityMajor) return model.architecture / 10;
    if (attribute == cudaDevAttrComputeCapabilityMinor) return model.architecture % 10;
    for (const auto& [newer, value] : newer_attributes) {
        if (newer == attribute && model.architecture >= 80) return value;
    }
    for (const PropertyField& field : property_fields) {
        if (field.attribute == attribute) return static_cast<int>(field.value);
    }
    return 0;  // The rest ask about features that this device lacks.
}

int answer_about_device(Gpu& gpu, int attribute) {
    const int value = device_attribute(gpu, attribute);
    for (const auto& [asked, feature] : missing_features) {
        if (asked == attribute && value == 0)
            give_notice(gpu,
                        fmt::format("The simulator does not support {}, and said so when the program asked.",
                                    feature));
    }
    return value;
}

void name_missing_features(Gpu& gpu) {
    const bool was_used = gpu.launches_made != 0 || gpu.memory.changes() != 0;
    if (!gpu.properties_were_read || was_used || !gpu.setup.device.attributes.empty()) return;
    std::vector<std::string_view> features;
    for (const auto& [attribute, feature] : missing_features) features.push_back(feature);
    give_notice(
        gpu, fmt::format("The program read the GPU's properties and never used it. The simulator lacks: {}. "
                         "For a newer GPU use --device h100, and for several --devices 2.",
                         fmt::join(features, "; ")));
}

bool is_possible_shape(const Dim3& grid, const Dim3& block) {
    return fits_within(grid, max_grid) && fits_within(block, max_block) && block.count() <= max_block_threads;
}

void write_properties(const Gpu& gpu, void* properties) {
    require(properties != nullptr);
    const bool old_layout = has_old_properties(gpu);
    auto* const bytes = static_cast<char*>(properties);
    std::memset(bytes, 0, old_layout ? 1032 : 1008);
    device_name(gpu).copy(bytes, std::string::npos);
    std::uint64_t offset = offsetof(cudaDeviceProp, totalGlobalMem);
    for (const PropertyField& field : property_fields) {
        if (field.form == before_13 && !old_layout) continue;
        const std::size_t size = field.form == size_field ? sizeof(std::size_t) : sizeof(int);
        offset = round_up(offset, size);
        const std::int64_t value =
            field.attribute != no_attribute ? device_attribute(gpu, field.attribute) : field.value;
        std::memcpy(bytes + offset, &value, size);
        offset += size;
    }
}

}  // namespace tutor::simulator
