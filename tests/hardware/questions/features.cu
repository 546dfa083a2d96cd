// Questions about textures, surfaces, tensor cores, graphs, the memory pool and cooperative launches.
#include <cooperative_groups.h>
#include <mma.h>

#include "ask.h"

namespace wmma = nvcuda::wmma;

template <class T>
T* managed(int count) {
    T* p;
    cudaMallocManaged(&p, count * sizeof(T));
    for (int i = 0; i < count; ++i) p[i] = T(0);
    return p;
}

// Textures

__global__ void sample_row(cudaTextureObject_t texture, float first, float step, float y) {
    printf(" ");
    for (int i = 0; i < 14; ++i) printf(" %g", tex2D<float>(texture, first + i * step, y));
    printf("\n");
}
__global__ void fetch_row(cudaTextureObject_t texture) {
    printf(" ");
    for (int i = -1; i < 6; ++i) printf(" %d", tex1Dfetch<int>(texture, i));
    printf("\n");
}
__global__ void sample_colour(cudaTextureObject_t texture) {
    float4 texel = tex2D<float4>(texture, 1.5f, 0.5f);
    printf("  %.5f %.5f %.5f %.5f\n", texel.x, texel.y, texel.z, texel.w);
}
__global__ void sample_volume(cudaTextureObject_t texture, bool layered) {
    if (layered) printf("  %g %g\n", tex2DLayered<float>(texture, 1.f, 0.5f, 1), tex2DLayered<float>(texture, 0.5f, 1.5f, 7));
    else printf("  %g %g\n", tex3D<float>(texture, 1.f, 1.f, 1.f), tex3D<float>(texture, 0.5f, 1.5f, 1.25f));
}

cudaTextureObject_t texture_of(cudaArray_t array, cudaTextureDesc settings) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    cudaTextureObject_t texture = 0;
    SHOW(cudaCreateTextureObject(&texture, &resource, &settings, nullptr));
    return texture;
}

template <class T>
cudaArray_t array_of(const T* texels, int width, int height) {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
    cudaArray_t array;
    cudaMallocArray(&array, &format, width, height);
    cudaMemcpy2DToArray(array, 0, 0, texels, width * sizeof(T), width * sizeof(T), height, cudaMemcpyHostToDevice);
    return array;
}

const float texels[8] = {16, 32, 64, 128, 256, 512, 1024, 2048};

void sample_edges(cudaTextureFilterMode filter, bool normalized) {
    for (auto edge : {cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder}) {
        cudaTextureDesc settings{{edge, edge}, filter};
        settings.normalizedCoords = normalized;
        settings.borderColor[0] = -8;
        const float scale = normalized ? 0.25f : 1;
        sample_row<<<1, 1>>>(texture_of(array_of(texels, 4, 2), settings), -2.5f * scale, 0.75f * scale, normalized ? 0.375f : 0.75f);
        cudaDeviceSynchronize();
    }
}

void sample_between() {
    sample_row<<<1, 1>>>(texture_of(array_of(texels, 4, 2), {{}, cudaFilterModeLinear}), 0.5f, 0.0013f, 0.5f);
}

void fetch_linear() {
    int* values = managed<int>(4);
    for (int i = 0; i < 4; ++i) values[i] = 10 + i;
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {values, cudaCreateChannelDesc<int>(), 4 * sizeof(int)};
    cudaTextureDesc settings{};
    cudaTextureObject_t texture;
    SHOW(cudaCreateTextureObject(&texture, &resource, &settings, nullptr));
    fetch_row<<<1, 1>>>(texture);
}

void sample_pitched() {
    float* values;
    size_t pitch;
    cudaMallocPitch(&values, &pitch, 16, 2);
    cudaMemcpy2D(values, pitch, texels, 16, 16, 2, cudaMemcpyHostToDevice);
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {values, cudaCreateChannelDesc<float>(), 4, 2, pitch};
    cudaTextureDesc settings{};
    cudaTextureObject_t texture;
    SHOW(cudaCreateTextureObject(&texture, &resource, &settings, nullptr));
    sample_row<<<1, 1>>>(texture, -1, 0.5f, 1);
}

void sample_bytes() {
    const uchar4 colours[2] = {{1, 2, 3, 4}, {0, 51, 200, 255}};
    cudaTextureDesc settings{};
    settings.readMode = cudaReadModeNormalizedFloat;
    sample_colour<<<1, 1>>>(texture_of(array_of(colours, 2, 1), settings));
}

void sample_slices(bool layered) {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMemcpy3DParms copy{};
    copy.extent = {2, 2, 2};
    cudaMalloc3DArray(&copy.dstArray, &format, copy.extent, layered ? cudaArrayLayered : 0);
    copy.srcPtr = {(void*)texels, 8, 2, 2};
    copy.kind = cudaMemcpyHostToDevice;
    SHOW(cudaMemcpy3D(&copy));
    const auto clamp = cudaAddressModeClamp;
    sample_volume<<<1, 1>>>(texture_of(copy.dstArray, {{clamp, clamp, clamp}, cudaFilterModeLinear}), layered);
}

void misuse_textures() {
    const int numbers[2] = {};
    texture_of(array_of(numbers, 2, 1), {{}, cudaFilterModeLinear});
    texture_of(array_of(numbers, 2, 1), {{}, cudaFilterModePoint, cudaReadModeNormalizedFloat});
    cudaArray_t array = array_of(numbers, 2, 1);
    SHOW(cudaMemcpy2DToArray(array, 0, 0, texels, 16, 16, 1, cudaMemcpyHostToDevice));
    SHOW(cudaFreeArray(array));
    cudaChannelFormatDesc three = cudaCreateChannelDesc(32, 32, 32, 0, cudaChannelFormatKindFloat);
    SHOW(cudaMallocArray(&array, &three, 2, 2));
}

// Tensor cores

template <int M, int N, class Layout, class Sum>
__global__ void product(const half* a, const half* b, Sum* c, wmma::layout_t layout) {
    wmma::fragment<wmma::matrix_a, M, N, 16, half, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, M, N, 16, half, Layout> right;
    wmma::fragment<wmma::accumulator, M, N, 16, Sum> sum, old;
    wmma::fill_fragment(sum, 1);
    wmma::load_matrix_sync(left, a, 32);
    wmma::load_matrix_sync(right, b, 32);
    wmma::load_matrix_sync(old, c, 32, layout);
    wmma::mma_sync(sum, left, right, sum);
    for (int i = 0; i < sum.num_elements; ++i) sum.x[i] = Sum(2) * sum.x[i] + old.x[i];
    wmma::store_matrix_sync(c, sum, 32, layout);
}

template <int M, int N, class Layout, class Sum>
void multiply(wmma::layout_t layout) {
    half *a = managed<half>(1024), *b = managed<half>(1024);
    Sum* c = managed<Sum>(1024);
    for (int i = 0; i < 1024; ++i) a[i] = i * 7 % 5 - 2, b[i] = i * 3 % 7 - 3, c[i] = i % 11;
    product<M, N, Layout><<<1, 32>>>(a, b, c, layout);
    cudaDeviceSynchronize();
    long long weighted = 0;
    for (int i = 0; i < 1024; ++i) weighted += (i + 1ll) * (i + 3) * (int)(float)c[i];
    VALUE(weighted);
}

// Graphs

__global__ void scale_and_add(int* value, int factor, int term) { *value = *value * factor + term; }

cudaStream_t new_stream() { cudaStream_t stream; cudaStreamCreate(&stream); return stream; }
cudaEvent_t new_event() { cudaEvent_t event; cudaEventCreate(&event); return event; }

void replay_capture(bool forks, bool joins) {
    int *host, *device;
    cudaMallocHost(&host, 8);
    cudaMalloc(&device, 8);
    host[0] = 1, host[1] = 2;
    cudaStream_t stream = new_stream(), other = forks ? new_stream() : stream;
    cudaEvent_t copied = new_event(), done = new_event();
    SHOW(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    cudaMemcpyAsync(device, host, 8, cudaMemcpyHostToDevice, stream);
    if (forks) cudaEventRecord(copied, stream), cudaStreamWaitEvent(other, copied);
    scale_and_add<<<1, 1, 0, stream>>>(device, 2, 1);
    scale_and_add<<<1, 1, 0, other>>>(device + 1, 3, 0);
    if (joins) cudaEventRecord(done, other), cudaStreamWaitEvent(stream, done);
    cudaMemcpyAsync(host, device, 8, cudaMemcpyDeviceToHost, stream);
    cudaGraph_t graph = nullptr;
    SHOW(cudaStreamEndCapture(stream, &graph));
    VALUE(host[0]);
    if (!graph) return;
    size_t nodes;
    cudaGraphGetNodes(graph, nullptr, &nodes);
    VALUE(nodes);
    cudaGraphExec_t executable;
    SHOW(cudaGraphInstantiate(&executable, graph, 0));
    SHOW(cudaGraphDestroy(graph));
    for (int turn = 0; turn < 3; ++turn) cudaGraphLaunch(executable, stream);
    SHOW(cudaStreamSynchronize(stream));
    VALUE(host[0]);
    VALUE(host[1]);
    SHOW(cudaGraphExecDestroy(executable));
}

#define DURING_CAPTURE(name, call)                                         \
    ASK(name, int* p = managed<int>(2); cudaStream_t stream = new_stream(); \
        cudaGraph_t graph; cudaStreamCaptureStatus status;                 \
        cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);       \
        SHOW(call);                                                        \
        cudaStreamIsCapturing(stream, &status); VALUE(status);             \
        SHOW(cudaMemsetAsync(p, 0, 4, stream));                            \
        SHOW(cudaStreamEndCapture(stream, &graph)))

// Cubemaps, surfaces and the memory pool

__global__ void look_around(cudaTextureObject_t cube) {
    const float offsets[] = {-0.9f, -0.4f, 0.1f, 0.7f, 1.f};
    for (int face = 0; face < 6; ++face) {
        printf(" ");
        for (float across : offsets) {
            float at[3];
            at[face / 2] = face % 2 ? -2 : 2, at[(face / 2 + 1) % 3] = 2 * across, at[(face / 2 + 2) % 3] = 0.5f;
            printf(" %g", texCubemap<float>(cube, at[0], at[1], at[2]));
        }
        printf("\n");
    }
}

void sample_cube(cudaTextureFilterMode filter, cudaTextureAddressMode edge) {
    float faces[6 * 16];
    for (int i = 0; i < 6 * 16; ++i) faces[i] = i;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    SHOW(cudaMalloc3DArray(&array, &format, {4, 4, 5}, cudaArrayCubemap));
    SHOW(cudaMalloc3DArray(&array, &format, {4, 4, 6}, cudaArrayCubemap));
    cudaMemcpy3DParms copy{};
    copy.srcPtr = {faces, 16, 4, 4}, copy.dstArray = array, copy.extent = {4, 4, 6}, copy.kind = cudaMemcpyHostToDevice;
    SHOW(cudaMemcpy3D(&copy));
    cudaTextureDesc settings{};
    settings.filterMode = filter, settings.normalizedCoords = 1;
    for (auto& mode : settings.addressMode) mode = edge;
    look_around<<<1, 1>>>(texture_of(array, settings));
}

cudaSurfaceObject_t surface_of(cudaArray_t array) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    cudaSurfaceObject_t surface = 0;
    SHOW(cudaCreateSurfaceObject(&surface, &resource));
    return surface;
}

__global__ void add_one(cudaSurfaceObject_t surface, int shift) {
    int x = 4 * threadIdx.x + shift, y = threadIdx.y;
    surf2Dwrite(surf2Dread<float>(surface, x, y) + 1, surface, x, y);
}
__global__ void read_clamped(cudaSurfaceObject_t surface) {
    for (int i = -1; i < 6; ++i) printf("  %g\n", surf2Dread<float>(surface, 4 * i, i, cudaBoundaryModeClamp));
}
__global__ void paint(cudaSurfaceObject_t surface, bool layered) {
    uchar4 colour = make_uchar4(threadIdx.x, threadIdx.y, threadIdx.z, 200);
    if (layered) surf2DLayeredwrite(colour, surface, 4 * threadIdx.x, threadIdx.y, threadIdx.z);
    else surf3Dwrite(colour, surface, 4 * threadIdx.x, threadIdx.y, threadIdx.z);
}
__global__ void read_colour(cudaSurfaceObject_t surface, bool layered) {
    uchar4 colour = layered ? surf2DLayeredread<uchar4>(surface, 12, 1, 2) : surf3Dread<uchar4>(surface, 12, 1, 2);
    printf("  %d %d %d %d\n", colour.x, colour.y, colour.z, colour.w);
}

void change_surface(int shift) {
    cudaArray_t array = array_of(texels, 4, 2);
    cudaSurfaceObject_t surface = surface_of(array);
    for (int turn = 0; turn < 3; ++turn) add_one<<<1, dim3(4, 2)>>>(surface, shift);
    read_clamped<<<1, 1>>>(surface);
    WAIT;
    SHOW(cudaDestroySurfaceObject(surface));
}

void paint_slices(bool layered) {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
    cudaArray_t array;
    SHOW(cudaMalloc3DArray(&array, &format, {4, 2, 3}, cudaArraySurfaceLoadStore | (layered ? cudaArrayLayered : 0)));
    cudaSurfaceObject_t surface = surface_of(array);
    paint<<<1, dim3(4, 2, 3)>>>(surface, layered);
    read_colour<<<1, 1>>>(surface, layered);
}

void set_pool_threshold() {
    cudaMemPool_t pool;
    SHOW(cudaDeviceGetDefaultMemPool(&pool, 99));
    SHOW(cudaDeviceGetDefaultMemPool(&pool, 0));
    unsigned long long threshold = 7;
    SHOW(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
    VALUE(threshold);
    threshold = 1 << 26;
    SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
    threshold = 0;
    SHOW(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
    VALUE(threshold);
    SHOW(cudaMemPoolTrimTo(pool, 0));
    SHOW(cudaMemPoolTrimTo(nullptr, 0));
}

// Cooperative launches

__global__ void rotate(int* values, int turns) {
    auto grid = cooperative_groups::this_grid();
    values[grid.thread_rank()] = grid.thread_rank();
    for (int turn = 0; turn < turns; ++turn) {
        grid.sync();
        int next = values[(grid.thread_rank() + 70) % grid.size()];
        grid.sync();
        values[grid.thread_rank()] = next + 1;
    }
}

void launch_together(int blocks) {
    int *values = managed<int>(blocks * 64), turns = 3;
    void* arguments[] = {&values, &turns};
    SHOW(cudaLaunchCooperativeKernel((void*)rotate, blocks, 64, arguments));
    cudaDeviceSynchronize();
    VALUE(values[0]);
    VALUE(values[500]);
}

const Questions questions = {
    ASK("texture_nearest", sample_edges(cudaFilterModePoint, false)),
    ASK("texture_nearest_normalized", sample_edges(cudaFilterModePoint, true)),
    ASK("texture_linear", sample_edges(cudaFilterModeLinear, false)),
    ASK("texture_linear_normalized", sample_edges(cudaFilterModeLinear, true)),
    ASK("texture_steps_between_texels", sample_between()),
    ASK("texture_of_plain_memory", fetch_linear()),
    ASK("texture_of_pitched_memory", sample_pitched()),
    ASK("texture_of_bytes", sample_bytes()),
    ASK("texture_3d", sample_slices(false)),
    ASK("texture_layered", sample_slices(true)),
    ASK("texture_misuse", misuse_textures()),
    ASK("cubemap_nearest", sample_cube(cudaFilterModePoint, cudaAddressModeClamp)),
    ASK("cubemap_linear", sample_cube(cudaFilterModeLinear, cudaAddressModeClamp)),
    ASK("cubemap_wrapped", sample_cube(cudaFilterModeLinear, cudaAddressModeWrap)),
    ASK("surface_2d", change_surface(0)),
    ASK("surface_outside", change_surface(4)),
    ASK("surface_3d", paint_slices(false)),
    ASK("surface_layered", paint_slices(true)),
    ASK("pool_threshold", set_pool_threshold()),
    ASK("wmma_16_16", multiply<16, 16, wmma::col_major, float>(wmma::mem_row_major)),
    ASK("wmma_32_8", multiply<32, 8, wmma::row_major, float>(wmma::mem_col_major)),
    ASK("wmma_8_32_half", multiply<8, 32, wmma::row_major, half>(wmma::mem_row_major)),
    ASK("graph_of_one_stream", replay_capture(false, false)),
    ASK("graph_of_two_streams", replay_capture(true, true)),
    ASK("graph_not_joined", replay_capture(true, false)),
    ASK("capture_of_default_stream", SHOW(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal))),
    ASK("capture_never_begun", cudaGraph_t graph; SHOW(cudaStreamEndCapture(new_stream(), &graph))),
    DURING_CAPTURE("capture_twice", cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal)),
    DURING_CAPTURE("capture_with_stream_wait", cudaStreamSynchronize(stream)),
    DURING_CAPTURE("capture_with_stream_query", cudaStreamQuery(stream)),
    DURING_CAPTURE("capture_with_device_wait", cudaDeviceSynchronize()),
    DURING_CAPTURE("capture_with_plain_copy", cudaMemcpy(p, p + 1, 4, cudaMemcpyDefault)),
    DURING_CAPTURE("capture_with_malloc", cudaMalloc(&p, 4)),
    DURING_CAPTURE("capture_with_free", cudaFree(p)),
    ASK("cooperative_launch", launch_together(8)),
    ASK("cooperative_launch_too_large", launch_together(20000)),
};

int main(int argc, char** argv) { return ask(questions, argc, argv); }
