// The driver API: CUDA arrays, and texture objects over them.
#include <algorithm>

#include "simulator/api/arrays.h"
#include "simulator/api/entry.h"

using namespace tutor::simulator;

namespace {

cudaChannelFormatDesc channels_of(const Gpu& gpu, CUarray_format format, unsigned count) {
    require(count == 1 || count == 2 || count == 4);
    const auto with = [count](int bits, cudaChannelFormatKind kind) {
        const int wide = count == 4 ? bits : 0;
        return cudaChannelFormatDesc{bits, count >= 2 ? bits : 0, wide, wide, kind};
    };
    switch (format) {
        case CU_AD_FORMAT_UNSIGNED_INT8: return with(8, cudaChannelFormatKindUnsigned);
        case CU_AD_FORMAT_UNSIGNED_INT16: return with(16, cudaChannelFormatKindUnsigned);
        case CU_AD_FORMAT_UNSIGNED_INT32: return with(32, cudaChannelFormatKindUnsigned);
        case CU_AD_FORMAT_SIGNED_INT8: return with(8, cudaChannelFormatKindSigned);
        case CU_AD_FORMAT_SIGNED_INT16: return with(16, cudaChannelFormatKindSigned);
        case CU_AD_FORMAT_SIGNED_INT32: return with(32, cudaChannelFormatKindSigned);
        case CU_AD_FORMAT_HALF: return with(16, cudaChannelFormatKindFloat);
        case CU_AD_FORMAT_FLOAT: return with(32, cudaChannelFormatKindFloat);
        default: refuse_to_simulate(gpu, "this format of texels");
    }
}

cudaTextureDesc settings_of(const CUDA_TEXTURE_DESC& given, const TexelArray& texels) {
    cudaTextureDesc settings{};
    for (int axis = 0; axis < 3; ++axis)
        settings.addressMode[axis] = static_cast<cudaTextureAddressMode>(given.addressMode[axis]);
    std::ranges::copy(given.borderColor, settings.borderColor);
    settings.filterMode = static_cast<cudaTextureFilterMode>(given.filterMode);
    settings.normalizedCoords = (given.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0 ? 1 : 0;
    // Here a small integer is read as a float unless the program says otherwise.
    const bool is_small_integer = texels.number != TexelArray::Number::floating && texels.channel_bytes < 4;
    if (is_small_integer && (given.flags & CU_TRSF_READ_AS_INTEGER) == 0)
        settings.readMode = cudaReadModeNormalizedFloat;
    return settings;
}

}  // namespace

extern "C" {

CUresult cuArrayCreate(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape) {
    return driver_call([&](Gpu& gpu) {
        require(array != nullptr && shape != nullptr);
        *array = pointer_to<CUarray>(create_array(gpu, channels_of(gpu, shape->Format, shape->NumChannels),
                                                  {shape->Width, shape->Height, 0}, 0));
    });
}

CUresult cuArrayDestroy(CUarray array) {
    return driver_call([&](Gpu& gpu) { destroy_array(gpu, array); });
}

CUresult cuTexObjectCreate(CUtexObject* object, const CUDA_RESOURCE_DESC* given,
                           const CUDA_TEXTURE_DESC* settings, const CUDA_RESOURCE_VIEW_DESC* view) {
    return driver_call([&](Gpu& gpu) {
        require(object != nullptr && given != nullptr && settings != nullptr);
        if (given->resType != CU_RESOURCE_TYPE_ARRAY || view != nullptr ||
            (settings->flags & CU_TRSF_SRGB) != 0)
            refuse_to_simulate(gpu, "the driver API's textures, other than plain ones over an array");
        const Handle array = address_of(given->res.array.hArray);
        cudaResourceDesc resource{cudaResourceTypeArray};
        resource.res.array.array = pointer_to<cudaArray_t>(array);
        *object = create_texture(gpu, resource, settings_of(*settings, gpu.arrays.at(array)));
    });
}

CUresult cuTexObjectDestroy(CUtexObject object) {
    return driver_call([&](Gpu& gpu) { destroy_texture(gpu, object); });
}

}  // extern "C"
