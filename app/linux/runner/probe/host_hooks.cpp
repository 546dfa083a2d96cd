// What the program's host code calls on every access (it is built with -fsanitize=thread and linked
// without libtsan) and in place of some library functions (it is linked with --wrap).
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <new>

#include "runner/probe/imports.h"

namespace tutor::runner {
namespace {

Address address_of(const volatile void* pointer) {
    return reinterpret_cast<Address>(pointer);
}

// These are inlined so that the frame they pass on is that of the hook which the program called.

[[gnu::always_inline]] inline void on_access(const volatile void* pointer, std::size_t size, bool write) {
    Probe* probe = active_probe;
    if (probe == nullptr) return;
    constexpr std::size_t widest_access = 16;
    const Address address = address_of(pointer);
    if (size > widest_access || probe->may_overrun(address + size - 1, write)) [[unlikely]]
        probe->check_heap(address, size, write, __builtin_frame_address(0));
    if (probe->may_watch(address, write)) [[unlikely]]
        probe->accessed(address, size, write, __builtin_frame_address(0));
    if (probe->may_collide(address)) [[unlikely]]
        probe->check_order(address, size, write, __builtin_frame_address(0));
    asm volatile("");  // A tail call would give the frame up too early.
}

[[gnu::always_inline]] inline void* on_allocate(void* buffer, std::size_t size, ByteState state) {
    if (active_probe != nullptr)
        active_probe->allocated(address_of(buffer), size, state, __builtin_frame_address(0));
    return buffer;
}

/// Null if the probe keeps the memory for now.
[[gnu::always_inline]] inline void* on_free(void* buffer, bool moves = false) {
    if (active_probe == nullptr || buffer == nullptr) return buffer;
    return active_probe->freed(address_of(buffer), __builtin_frame_address(0), moves) ? buffer : nullptr;
}

template <class Value>
Value* on_atomic(Value* at) {
    if (active_probe != nullptr && active_probe->may_collide(address_of(at)))
        active_probe->used_atomically(address_of(at));
    return at;
}

std::size_t padded(std::size_t size) {
    return HeapGuard::with_red_zone(size);
}

}  // namespace

#define TUTOR_ACCESS_HOOK(name, size, is_write) \
    void __tsan_##name##size(void* at) {        \
        on_access(at, size, is_write);          \
    }                                           \
    [[gnu::alias("__tsan_" #name #size)]] void __tsan_unaligned_##name##size(void* at);

#define TUTOR_ACCESS_HOOKS(size) TUTOR_ACCESS_HOOK(read, size, false) TUTOR_ACCESS_HOOK(write, size, true)

#define TUTOR_ATOMIC_UPDATE(bits, name, builtin)                                                           \
    std::uint##bits##_t __tsan_atomic##bits##_##name(std::uint##bits##_t* at, std::uint##bits##_t value) { \
        return builtin(on_atomic(at), value, __ATOMIC_SEQ_CST);                                            \
    }

#define TUTOR_ATOMIC_COMPARE(bits, strength)                                                        \
    int __tsan_atomic##bits##_compare_exchange_##strength(                                          \
        std::uint##bits##_t* at, std::uint##bits##_t* expected, std::uint##bits##_t value) {        \
        return __atomic_compare_exchange_n(on_atomic(at), expected, value, false, __ATOMIC_SEQ_CST, \
                                           __ATOMIC_SEQ_CST);                                       \
    }

#define TUTOR_ATOMIC_HOOKS(bits)                                                           \
    std::uint##bits##_t __tsan_atomic##bits##_load(std::uint##bits##_t* at) {              \
        return __atomic_load_n(at, __ATOMIC_SEQ_CST);                                      \
    }                                                                                      \
    void __tsan_atomic##bits##_store(std::uint##bits##_t* at, std::uint##bits##_t value) { \
        __atomic_store_n(at, value, __ATOMIC_SEQ_CST);                                     \
    }                                                                                      \
    TUTOR_ATOMIC_UPDATE(bits, exchange, __atomic_exchange_n)                               \
    TUTOR_ATOMIC_UPDATE(bits, fetch_add, __atomic_fetch_add)                               \
    TUTOR_ATOMIC_UPDATE(bits, fetch_sub, __atomic_fetch_sub)                               \
    TUTOR_ATOMIC_UPDATE(bits, fetch_and, __atomic_fetch_and)                               \
    TUTOR_ATOMIC_UPDATE(bits, fetch_or, __atomic_fetch_or)                                 \
    TUTOR_ATOMIC_UPDATE(bits, fetch_xor, __atomic_fetch_xor)                               \
    TUTOR_ATOMIC_UPDATE(bits, fetch_nand, __atomic_fetch_nand)                             \
    TUTOR_ATOMIC_COMPARE(bits, strong)                                                     \
    TUTOR_ATOMIC_COMPARE(bits, weak)

extern "C" {

/// The first of the library's constructors calls this, so it comes before any CUDA call.
void __tsan_init() {
    if (active_probe != nullptr) bind_imports(__builtin_return_address(0), *active_probe);
}

TUTOR_ACCESS_HOOKS(1)
TUTOR_ACCESS_HOOKS(2)
TUTOR_ACCESS_HOOKS(4)
TUTOR_ACCESS_HOOKS(8)
TUTOR_ACCESS_HOOKS(16)
TUTOR_ATOMIC_HOOKS(8)
TUTOR_ATOMIC_HOOKS(16)
TUTOR_ATOMIC_HOOKS(32)
TUTOR_ATOMIC_HOOKS(64)

void __tsan_read_range(void* at, std::size_t size) {
    on_access(at, size, false);
}
void __tsan_write_range(void* at, std::size_t size) {
    on_access(at, size, true);
}
void __tsan_vptr_update(void* at) {
    on_access(at, sizeof at, true);
}
void __tsan_func_entry() {}
void __tsan_func_exit() {
    if (active_probe != nullptr) active_probe->returning();
}
void __tsan_atomic_thread_fence() {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
void __tsan_atomic_signal_fence() {}

void* __wrap_malloc(std::size_t size) {
    return on_allocate(std::malloc(padded(size)), size, ByteState::unwritten);
}
void* __wrap_calloc(std::size_t count, std::size_t size) {
    std::size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes)) bytes = SIZE_MAX;
    return on_allocate(std::calloc(padded(bytes), 1), bytes, ByteState::known);
}
void* __wrap_realloc(void* buffer, std::size_t size) {
    return on_allocate(std::realloc(on_free(buffer, true), padded(size)), size, ByteState::known);
}
void __wrap_free(void* buffer) {
    std::free(on_free(buffer));
}

void* __wrap__Znwm(std::size_t size) {
    return on_allocate(operator new(padded(size)), size, ByteState::unwritten);
}
void* __wrap__Znam(std::size_t size) {
    return on_allocate(operator new[](padded(size)), size, ByteState::unwritten);
}
void __wrap__ZdlPv(void* buffer) {
    operator delete(on_free(buffer));
}
void __wrap__ZdaPv(void* buffer) {
    operator delete[](on_free(buffer));
}
[[gnu::alias("__wrap__ZdlPv")]] void __wrap__ZdlPvm(void* buffer);
[[gnu::alias("__wrap__ZdaPv")]] void __wrap__ZdaPvm(void* buffer);

void* __wrap_memmove(void* to, const void* from, std::size_t size) {
    if (size != 0) {
        on_access(from, size, false);
        on_access(to, size, true);
    }
    return std::memmove(to, from, size);
}

[[gnu::alias("__wrap_memmove")]] void* __wrap_memcpy(void* to, const void* from, std::size_t size);

void* __wrap_memset(void* to, int value, std::size_t size) {
    if (size != 0) on_access(to, size, true);
    return std::memset(to, value, size);
}

[[noreturn]] void __wrap_exit(int status) {
    if (active_probe != nullptr) active_probe->exiting(__builtin_frame_address(0));
    std::exit(status);
}

/// Counts from the request's start time, so that two runs of one request seed rand() alike.
std::time_t __wrap_time(std::time_t* also) {
    const std::time_t now = active_probe != nullptr ? active_probe->program_time() : std::time(nullptr);
    if (also != nullptr) *also = now;
    return now;
}

}  // extern "C"

}  // namespace tutor::runner
