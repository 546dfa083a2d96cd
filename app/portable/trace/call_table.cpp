// The build fails if the simulator exports a call that has no row here.
#include "trace/call_table.h"

#include <algorithm>

namespace tutor::calls {
namespace {

std::vector<CallSpec> make_table() {
    using enum Role;
    using enum Action;
    using enum Timing;
    constexpr Parameter out{"devPtr", result}, amount{"size", width}, address{"devPtr", pointer};
    constexpr Parameter dst{"dst", target}, dpitch{"dpitch", target_pitch},
        dslice{"dslice", target_slice_pitch};
    constexpr Parameter src{"src", source}, spitch{"spitch", source_pitch},
        sslice{"sslice", source_slice_pitch};
    constexpr Parameter row_width{"width", width}, height{"height", rows}, depth{"depth", slices};
    constexpr Parameter count{"count", width}, offset{"offset", symbol_offset}, kind{"kind", copy_kind};
    constexpr Parameter queue{"stream", stream}, the_event{"event", event};
    constexpr Parameter flags{"flags", number}, ordinal{"device", number};
    constexpr Parameter filled{"devPtr", target}, filler{"value", number};
    constexpr CallSpec::Details pinned{.space = Space::pinned}, managed{.space = Space::managed};
    constexpr CallSpec::Details to_gpu{.direction = Direction::host_to_device};
    constexpr CallSpec::Details to_host{.direction = Direction::device_to_host};
    constexpr CallSpec::Details within_gpu{.direction = Direction::device_to_device};
    // As cuLaunchKernel takes them: the kernel, the grid, the block, the shared bytes and the stream.
    std::vector<Parameter> launch_parameters(8, {"", hidden});
    launch_parameters.push_back(queue);

    // clang-format off
    return {
        {"cudaMalloc", allocate, at_once, {out, amount}},
        {"cudaMallocAsync", allocate, queued, {out, amount, queue}},
        {"cudaMallocPitch", allocate, at_once, {out, {"pitch", result_size}, row_width, height}},
        {"cudaMalloc3D", allocate, at_once,
         {out, {"pitch", result_size}, row_width, height, depth}, {.packing = Packing::malloc_3d}},
        {"cudaMallocHost", allocate, at_once, {{"ptr", result}, amount}, pinned},
        {"cudaHostAlloc", allocate, at_once, {{"ptr", result}, amount, flags}, pinned},
        {"cudaMallocManaged", allocate, at_once, {out, amount, {"flags", attach}}, managed},
        {"cudaFree", Action::free, waits, {address}},
        {"cudaFreeAsync", Action::free, queued, {address, queue}},
        {"cudaFreeHost", Action::free, waits, {{"ptr", pointer}}, pinned},
        {"cudaMemcpy", copy, waits, {dst, src, count, kind}},
        {"cudaMemcpyAsync", copy, queued, {dst, src, count, kind, queue}},
        {"cudaMemcpy2D", copy, waits, {dst, dpitch, src, spitch, row_width, height, kind}},
        {"cudaMemcpy2DAsync", copy, queued, {dst, dpitch, src, spitch, row_width, height, kind, queue}},
        {"cudaMemcpy3D", copy, waits,
         {dst, dpitch, dslice, src, spitch, sslice, row_width, height, depth, kind}, {.packing = Packing::memcpy_3d}},
        {"cudaMemcpy3DAsync", copy, queued,
         {dst, dpitch, dslice, src, spitch, sslice, row_width, height, depth, kind, queue}, {.packing = Packing::memcpy_3d}},
        {"cudaMemcpyPeer", copy, queued, {dst, {"dstDevice", number}, src, {"srcDevice", number}, count}, within_gpu},
        {"cudaMemcpyPeerAsync", copy, queued,
         {dst, {"dstDevice", number}, src, {"srcDevice", number}, count, queue}, within_gpu},
        {"cudaMemcpyToSymbol", copy, waits, {{"symbol", target_symbol}, src, count, offset, kind}},
        {"cudaMemcpyToSymbolAsync", copy, queued, {{"symbol", target_symbol}, src, count, offset, kind, queue}},
        {"cudaMemcpyFromSymbol", copy, waits, {dst, {"symbol", source_symbol}, count, offset, kind}},
        {"cudaMemcpyFromSymbolAsync", copy, queued, {dst, {"symbol", source_symbol}, count, offset, kind, queue}},
        {"cudaMemset", set, queued, {filled, filler, count}},
        {"cudaMemsetAsync", set, queued, {filled, filler, count, queue}},
        {"cudaMemset2D", set, queued, {filled, {"pitch", target_pitch}, filler, row_width, height}},
        {"cudaMemset2DAsync", set, queued, {filled, {"pitch", target_pitch}, filler, row_width, height, queue}},
        {"cudaMemset3D", set, queued,
         {filled, {"pitch", target_pitch}, dslice, filler, row_width, height, depth}, {.packing = Packing::memset_3d}},
        {"cudaMemset3DAsync", set, queued,
         {filled, {"pitch", target_pitch}, dslice, filler, row_width, height, depth, queue}, {.packing = Packing::memset_3d}},
        {"cudaGetSymbolAddress", other, at_once, {address, {"symbol", source_symbol}}},
        {"cudaGetSymbolSize", other, at_once, {{"size", pointer}, {"symbol", source_symbol}}},
        {"cudaLaunchKernel", launch, queued, launch_parameters, {.packing = Packing::dim3s}},
        {"cudaLaunchKernelExC", launch, queued, launch_parameters, {.packing = Packing::launch_config}},
        {"cudaLaunchHostFunc", host_function, queued, {queue, {"fn", handle}, {"userData", pointer}}},
        {"cudaStreamAddCallback", host_function, queued, {queue, {"callback", handle}, {"userData", pointer}, flags}},
        {"cudaLaunchCooperativeKernel", launch, queued, launch_parameters, {.packing = Packing::dim3s}},
        {"cudaDeviceSynchronize", Action::wait, waits, {}},
        {"cudaThreadSynchronize", Action::wait, waits, {}},
        {"cudaDeviceReset", reset, waits, {}},
        {"cudaThreadExit", reset, waits, {}},
        {"cudaGetLastError", get_error, at_once, {}},
        {"cudaPeekAtLastError", get_error, at_once, {}},
        {"cudaStreamCreate", create_stream, at_once, {{"stream", pointer}}},
        {"cudaStreamCreateWithFlags", create_stream, at_once, {{"stream", pointer}, {"flags", stream_flags}}},
        {"cudaStreamCreateWithPriority", create_stream, at_once,
         {{"stream", pointer}, {"flags", stream_flags}, {"priority", number}}},
        {"cudaStreamDestroy", destroy_stream, at_once, {{"stream", ended_stream}}},
        {"cudaStreamSynchronize", Action::wait, waits, {queue}},
        {"cudaStreamQuery", query, at_once, {queue}},
        {"cudaStreamWaitEvent", stream_wait, at_once, {queue, the_event, flags}},
        {"cudaStreamGetFlags", other, at_once, {queue, {"flags", pointer}}},
        {"cudaStreamGetPriority", other, at_once, {queue, {"priority", pointer}}},
        {"cudaStreamAttachMemAsync", other, queued, {queue, address, {"length", size}, flags}},
        {"cudaDeviceGetStreamPriorityRange", other, at_once, {{"least", pointer}, {"greatest", pointer}}},
        {"cudaStreamBeginCapture", begin_capture, at_once, {queue, {"mode", number}}},
        {"cudaStreamEndCapture", end_capture, at_once, {queue, {"graph", pointer}}},
        {"cudaStreamIsCapturing", other, at_once, {queue, {"status", pointer}}},
        {"cudaGraphCreate", other, at_once, {{"graph", pointer}, flags}},
        {"cudaGraphGetNodes", other, at_once, {{"graph", handle}, {"nodes", pointer}, {"count", pointer}}},
        {"cudaGraphInstantiate", other, at_once, {{"exec", pointer}, {"graph", handle}}},
        {"cudaGraphInstantiateWithFlags", other, at_once, {{"exec", pointer}, {"graph", handle}, {"flags", size}}},
        {"cudaGraphUpload", other, at_once, {{"exec", handle}, queue}},
        {"cudaGraphLaunch", unknown, queued, {{"exec", handle}, queue}},
        {"cudaGraphDestroy", other, at_once, {{"graph", handle}}},
        {"cudaGraphExecDestroy", other, at_once, {{"exec", handle}}},
        {"cudaMallocArray", other, at_once, {{"array", pointer}, {"desc", pointer}, {"width", size}, {"height", size}, flags}},
        {"cudaMalloc3DArray", other, at_once, {{"array", pointer}, {"desc", pointer}}},
        {"cudaFreeArray", other, waits, {{"array", handle}}},
        {"cudaMemcpyToArray", unknown, waits, {{"dst", handle}, {"x", size}, {"y", size}, {"src", pointer}, {"count", size}, kind}},
        {"cudaMemcpy2DToArray", unknown, waits, {{"dst", handle}, {"x", size}, {"y", size}, {"src", pointer}, {"spitch", size}, {"width", size}, {"height", size}, kind}},
        {"cudaMemcpy2DToArrayAsync", unknown, queued, {{"dst", handle}, {"x", size}, {"y", size}, {"src", pointer}, {"spitch", size}, {"width", size}, {"height", size}, kind, queue}},
        {"cudaMemcpy2DFromArray", unknown, waits, {{"dst", pointer}, {"dpitch", size}, {"src", handle}, {"x", size}, {"y", size}, {"width", size}, {"height", size}, kind}},
        {"cudaCreateTextureObject", configure, at_once, {{"object", pointer}, {"resource", pointer}, {"texture", pointer}, {"view", pointer}}},
        {"cudaDestroyTextureObject", other, at_once, {{"object", size}}},
        {"cudaCreateSurfaceObject", configure, at_once, {{"object", pointer}, {"resource", pointer}}},
        {"cudaDestroySurfaceObject", other, at_once, {{"object", size}}},
        {"cudaDeviceGetDefaultMemPool", other, at_once, {{"pool", pointer}, ordinal}},
        {"cudaMemPoolSetAttribute", configure, at_once, {{"pool", handle}, {"attr", number}, {"value", pointer}}},
        {"cudaMemPoolGetAttribute", other, at_once, {{"pool", handle}, {"attr", number}, {"value", pointer}}},
        {"cudaMemPoolTrimTo", other, at_once, {{"pool", handle}, {"minBytesToKeep", size}}},
        {"cudaEventCreate", other, at_once, {{"event", pointer}}},
        {"cudaEventCreateWithFlags", other, at_once, {{"event", pointer}, flags}},
        {"cudaEventDestroy", other, at_once, {the_event}},
        {"cudaEventRecord", record, at_once, {the_event, queue}},
        {"cudaEventRecordWithFlags", record, at_once, {the_event, queue, flags}},
        {"cudaEventQuery", query, at_once, {the_event}},
        {"cudaEventSynchronize", Action::wait, waits, {the_event}},
        {"cudaEventElapsedTime", elapsed_time, at_once, {{"ms", pointer}, {"start", start_event}, {"end", event}}},
        {"cudaMemPrefetchAsync", other, at_once, {address, {"count", size}}},
        {"cudaMemAdvise", other, at_once, {address, {"count", size}, {"advice", number}}},
        {"cudaMemGetInfo", other, at_once, {{"free", pointer}, {"total", pointer}}},
        {"cudaHostRegister", other, at_once, {{"ptr", pointer}, {"size", size}, flags}},
        {"cudaHostUnregister", other, at_once, {{"ptr", pointer}}},
        {"cudaHostGetFlags", other, at_once, {{"flags", pointer}, {"pHost", pointer}}},
        {"cudaHostGetDevicePointer", other, at_once, {{"pDevice", pointer}, {"pHost", pointer}, flags}},
        {"cudaPointerGetAttributes", other, at_once, {{"attributes", pointer}, {"ptr", pointer}}},
        {"cudaGetDeviceCount", other, at_once, {{"count", pointer}}},
        {"cudaGetDevice", other, at_once, {{"device", pointer}}},
        {"cudaSetDevice", configure, at_once, {ordinal}},
        {"cudaSetDeviceFlags", configure, at_once, {flags}},
        {"cudaGetDeviceFlags", other, at_once, {{"flags", pointer}}},
        {"cudaChooseDevice", other, at_once, {{"device", pointer}, {"prop", pointer}}},
        {"cudaDeviceCanAccessPeer", other, at_once, {{"canAccessPeer", pointer}, ordinal, {"peerDevice", number}}},
        {"cudaDeviceEnablePeerAccess", configure, at_once, {{"peerDevice", number}, flags}},
        {"cudaDeviceDisablePeerAccess", configure, at_once, {{"peerDevice", number}}},
        {"cudaDeviceGetCacheConfig", other, at_once, {{"config", pointer}}},
        {"cudaDeviceSetCacheConfig", configure, at_once, {{"config", number}}},
        {"cudaDeviceGetSharedMemConfig", other, at_once, {{"config", pointer}}},
        {"cudaDeviceSetSharedMemConfig", configure, at_once, {{"config", number}}},
        {"cudaGetDeviceProperties", other, at_once, {{"prop", pointer}, ordinal}},
        {"cudaDeviceGetAttribute", other, at_once, {{"value", pointer}, {"attr", number}, ordinal}},
        {"cudaDeviceGetLimit", other, at_once, {{"value", pointer}, {"limit", limit}}},
        {"cudaDeviceSetLimit", configure, at_once, {{"limit", limit}, {"value", size}}},
        {"cudaProfilerStart", start_profiler, at_once, {}},
        {"cudaProfilerStop", stop_profiler, at_once, {}},
        {"cudaGetFuncBySymbol", other, at_once, {{"function", pointer}, {"symbol", kernel}}},
        {"cudaDriverGetVersion", other, at_once, {{"version", pointer}}},
        {"cudaRuntimeGetVersion", other, at_once, {{"version", pointer}}},
        {"cudaFuncGetAttributes", other, at_once, {{"attr", pointer}, {"func", kernel}}},
        {"cudaFuncSetAttribute", configure, at_once, {{"func", kernel}, {"attr", number}, {"value", number}}},
        {"cudaFuncSetCacheConfig", configure, at_once, {{"func", kernel}, {"config", number}}},
        {"cudaFuncSetSharedMemConfig", configure, at_once, {{"func", kernel}, {"config", number}}},
        {"cudaOccupancyMaxActiveBlocksPerMultiprocessor", other, at_once,
         {{"numBlocks", pointer}, {"func", kernel}, {"blockSize", number}, {"dynamicSMemSize", size}}},
        {"cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags", other, at_once,
         {{"numBlocks", pointer}, {"func", kernel}, {"blockSize", number}, {"dynamicSMemSize", size}, flags}},

        {"cuInit", other, at_once, {flags}},
        {"cuDeviceGet", other, at_once, {{"device", pointer}, {"ordinal", number}}},
        {"cuDeviceGetCount", other, at_once, {{"count", pointer}}},
        {"cuDeviceGetName", other, at_once, {{"name", pointer}, {"len", number}, ordinal}},
        {"cuDeviceGetAttribute", other, at_once, {{"value", pointer}, {"attr", number}, ordinal}},
        {"cuDriverGetVersion", other, at_once, {{"version", pointer}}},
        {"cuDeviceTotalMem", other, at_once, {{"bytes", pointer}, ordinal}},
        {"cuDeviceComputeCapability", other, at_once, {{"major", pointer}, {"minor", pointer}, ordinal}},
        {"cuDevicePrimaryCtxGetState", other, at_once, {ordinal, {"flags", pointer}, {"active", pointer}}},
        {"cuDevicePrimaryCtxSetFlags", configure, at_once, {ordinal, flags}},
        {"cuDevicePrimaryCtxRetain", other, at_once, {{"context", pointer}, ordinal}},
        {"cuDevicePrimaryCtxRelease", reset, waits, {ordinal}},
        {"cuDevicePrimaryCtxReset", reset, waits, {ordinal}},
        {"cuCtxCreate", other, at_once, {{"context", pointer}}},
        {"cuCtxGetCurrent", other, at_once, {{"context", pointer}}},
        {"cuCtxSetCurrent", configure, at_once, {{"context", handle}}},
        {"cuCtxDestroy", reset, waits, {{"context", handle}}},
        {"cuCtxDetach", reset, waits, {{"context", handle}}},
        {"cuCtxPushCurrent", configure, at_once, {{"context", handle}}},
        {"cuCtxPopCurrent", configure, at_once, {{"context", pointer}}},
        {"cuCtxGetDevice", other, at_once, {{"device", pointer}}},
        {"cuCtxGetLimit", other, at_once, {{"value", pointer}, {"limit", limit}}},
        {"cuCtxSetLimit", configure, at_once, {{"limit", limit}, {"value", size}}},
        {"cuCtxSynchronize", Action::wait, waits, {}},
        {"cuStreamSynchronize", Action::wait, waits, {queue}},
        {"cuStreamCreate", create_stream, at_once, {{"stream", pointer}, {"flags", stream_flags}}},
        {"cuStreamCreateWithPriority", create_stream, at_once,
         {{"stream", pointer}, {"flags", stream_flags}, {"priority", number}}},
        {"cuStreamDestroy", destroy_stream, at_once, {{"stream", ended_stream}}},
        {"cuStreamQuery", query, at_once, {queue}},
        {"cuStreamWaitEvent", stream_wait, at_once, {queue, the_event, flags}},
        {"cuLaunchHostFunc", host_function, queued, {queue, {"fn", handle}, {"userData", pointer}}},
        {"cuEventCreate", other, at_once, {{"event", pointer}, flags}},
        {"cuEventDestroy", other, at_once, {the_event}},
        {"cuEventRecord", record, at_once, {the_event, queue}},
        {"cuEventQuery", query, at_once, {the_event}},
        {"cuEventSynchronize", Action::wait, waits, {the_event}},
        {"cuEventElapsedTime", elapsed_time, at_once, {{"ms", pointer}, {"start", start_event}, {"end", event}}},
        {"cuModuleLoad", other, at_once, {{"module", pointer}, {"fname", text}}},
        {"cuModuleLoadData", other, at_once, {{"module", pointer}, {"image", pointer}}},
        {"cuModuleLoadDataEx", other, at_once, {{"module", pointer}, {"image", pointer}}},
        {"cuModuleLoadFatBinary", other, at_once, {{"module", pointer}, {"image", pointer}}},
        {"cuFuncGetAttribute", other, at_once, {{"value", pointer}, {"attr", number}, {"function", handle}}},
        {"cuFuncSetAttribute", configure, at_once, {{"function", handle}, {"attr", number}, {"value", number}}},
        {"cuFuncGetParamInfo", other, at_once,
         {{"function", handle}, {"index", size}, {"offset", pointer}, {"size", pointer}}},
        {"cuOccupancyMaxActiveBlocksPerMultiprocessor", other, at_once,
         {{"numBlocks", pointer}, {"func", kernel}, {"blockSize", number}, {"dynamicSMemSize", size}}},
        {"cuOccupancyMaxPotentialBlockSize", other, at_once,
         {{"minGridSize", pointer}, {"blockSize", pointer}, {"func", kernel}, {"smemOfBlockSize", handle},
          {"dynamicSMemSize", size}, {"blockSizeLimit", number}}},
        {"cuArrayCreate", other, at_once, {{"array", pointer}, {"desc", pointer}}},
        {"cuArrayDestroy", other, waits, {{"array", handle}}},
        {"cuTexObjectCreate", configure, at_once, {{"object", pointer}, {"resource", pointer}, {"texture", pointer}, {"view", pointer}}},
        {"cuTexObjectDestroy", other, at_once, {{"object", size}}},
        {"cuFuncGetModule", other, at_once, {{"module", pointer}, {"function", handle}}},
        {"cuModuleUnload", other, waits, {{"module", handle}}},
        {"cuModuleGetGlobal", find_global, at_once,
         {{"dptr", result}, {"bytes", result_size}, {"module", handle}, {"name", text}}},
        {"cuModuleGetFunction", find_function, at_once, {{"function", result}, {"module", handle}, {"name", text}}},
        {"cuMemAlloc", allocate, at_once, {{"dptr", result}, amount}},
        {"cuMemAllocHost", allocate, at_once, {{"ptr", result}, amount}, pinned},
        {"cuMemHostAlloc", allocate, at_once, {{"ptr", result}, amount, flags}, pinned},
        {"cuMemAllocPitch", allocate, at_once,
         {{"dptr", result}, {"pitch", result_size}, row_width, height, {"elementSize", number}}},
        {"cuMemAllocManaged", allocate, at_once, {{"dptr", result}, amount, flags}, managed},
        {"cuMemFree", Action::free, waits, {{"dptr", pointer}}},
        {"cuMemFreeHost", Action::free, waits, {{"ptr", pointer}}, pinned},
        {"cuMemGetAddressRange", other, at_once, {{"base", pointer}, {"size", pointer}, {"dptr", pointer}}},
        {"cuMemGetInfo", other, at_once, {{"free", pointer}, {"total", pointer}}},
        {"cuMemHostGetDevicePointer", other, at_once, {{"pDevice", pointer}, {"pHost", pointer}, flags}},
        {"cuMemcpy", copy, waits, {dst, src, count}},
        {"cuMemcpyHtoD", copy, waits, {dst, src, count}, to_gpu},
        {"cuMemcpyDtoH", copy, waits, {dst, src, count}, to_host},
        {"cuMemcpyDtoD", copy, queued, {dst, src, count}, within_gpu},
        {"cuMemcpyHtoDAsync", copy, queued, {dst, src, count, queue}, to_gpu},
        {"cuMemcpyDtoHAsync", copy, queued, {dst, src, count, queue}, to_host},
        {"cuMemcpyDtoDAsync", copy, queued, {dst, src, count, queue}, within_gpu},
        {"cuMemcpyAsync", copy, queued, {dst, src, count, queue}},
        {"cuMemcpy2D", copy, waits, {dst, dpitch, src, spitch, row_width, height}, {.packing = Packing::memcpy_2d}},
        {"cuMemcpy2DAsync", copy, queued,
         {dst, dpitch, src, spitch, row_width, height, queue}, {.packing = Packing::memcpy_2d}},
        {"cuMemsetD8", set, queued, {dst, filler, count}},
        {"cuMemsetD16", set, queued, {dst, filler, count}, {.element_bytes = 2}},
        {"cuMemsetD32", set, queued, {dst, filler, count}, {.element_bytes = 4}},
        {"cuMemsetD8Async", set, queued, {dst, filler, count, queue}},
        {"cuMemsetD16Async", set, queued, {dst, filler, count, queue}, {.element_bytes = 2}},
        {"cuMemsetD32Async", set, queued, {dst, filler, count, queue}, {.element_bytes = 4}},
        {"cuLaunchKernel", launch, queued, launch_parameters},
    };
    // clang-format on
}

}  // namespace

std::string_view without_per_thread_suffix(std::string_view symbol) {
    return symbol.ends_with("_ptsz") || symbol.ends_with("_ptds") ? symbol.substr(0, symbol.rfind('_'))
                                                                  : symbol;
}

std::string_view public_name(std::string_view symbol) {
    symbol = without_per_thread_suffix(symbol);
    if (symbol.starts_with("__")) symbol.remove_prefix(2);
    const auto suffix = symbol.find("_v");
    return symbol.starts_with("cu") && suffix + 3 == symbol.size() ? symbol.substr(0, suffix) : symbol;
}

const CallSpec& spec_of(std::string_view name) {
    // Never destroyed, as a program's own destructors may make calls after the runner's have run.
    static const auto& table = *new std::vector(make_table());
    static const CallSpec unknown;
    const auto row = std::ranges::find(table, name, &CallSpec::name);
    return row != table.end() ? *row : unknown;
}

}  // namespace tutor::calls
