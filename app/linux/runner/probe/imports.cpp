#include "runner/probe/imports.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <span>
#include <utility>

#include "runner/device/loaded_function.h"
#include "runner/probe/endings.h"

#ifndef __x86_64__
#error "The probe reads calls as the x86-64 System V ABI passes them."
#endif

namespace tutor::runner {
namespace {

using Word = std::uint64_t;
/// These cover whatever a CUDA call is passed. Only cuRAND takes floating-point values, and at most two.
using AnyFunction = Word (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word,
                             Word, Word, Word, double, double);

struct Import {
    enum class Kind { step, housekeeping, input, clock, assertion, library, refused };
    Kind kind = Kind::refused;
    std::string_view symbol;
    AnyFunction function = nullptr;
    CallSpec spec;
};

constexpr std::size_t most_imports = 256;
/// Never destroyed, as the program's own destructors may make calls after the runner's have run.
auto& imports = *new std::vector<Import>;
bool has_clock = false;

struct Unloading {
    std::function<void()> destructors_ran;
    std::vector<Word> modules;
};
Unloading* unloading = nullptr;

/// A library runs its destructors through this as it goes.
void finalize(void* library) {
    abi::__cxa_finalize(library);
    if (unloading == nullptr) return;
    unloading->destructors_ran();
    for (const Word module : unloading->modules) call_cuda("__cudaUnregisterFatBinary", module);
}

[[gnu::noinline]] Word dispatch(std::size_t index, const Words& words, const void* frame, double x,
                                double y) {
    const Import& import = imports[index];
    const auto forward = [&] {
        return std::apply([&](auto... word) { return import.function(word..., x, y); }, words);
    };
    if (active_probe == nullptr) return forward();
    if (unloading != nullptr && import.symbol == "__cudaUnregisterFatBinary") {
        unloading->modules.push_back(words[0]);
        return 0;
    }
    switch (import.kind) {
        case Import::Kind::step: return active_probe->call(import.spec, words, frame, forward);
        case Import::Kind::housekeeping: return active_probe->housekeeping(import.symbol, words, forward);
        case Import::Kind::input: return active_probe->input_call(words, frame, forward);
        case Import::Kind::clock: active_probe->read_clock(frame); return forward();
        case Import::Kind::assertion:
            note_failed_assertion(reinterpret_cast<const char*>(words[0]));
            return forward();
        case Import::Kind::library: return active_probe->library_call(forward);
        case Import::Kind::refused: break;
    }
    const ProgramMap& map = active_probe->map();
    refuse(std::string(calls::public_name(import.symbol)), map.line_of(map.stack_above(frame)));
}

template <std::size_t index>
Word thunk(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, Word l,
           Word m, Word n, Word o, Word p, double x, double y) {
    return dispatch(index, {a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p}, __builtin_frame_address(0), x,
                    y);
}

template <std::size_t... index>
constexpr std::array<AnyFunction, most_imports> make_thunks(std::index_sequence<index...> /*indices*/) {
    return {thunk<index>...};
}

bool is_cuda_name(std::string_view symbol) {
    const bool is_driver_call = symbol.size() > 2 && symbol.starts_with("cu") && std::isupper(symbol[2]) != 0;
    return is_driver_call || symbol.starts_with("cuda") || symbol.starts_with("__cuda");
}

/// These only turn one value into another.
bool is_pure(std::string_view symbol) {
    return symbol.ends_with("GetErrorName") || symbol.ends_with("GetErrorString") ||
           symbol == "cudaCreateChannelDesc";
}

/// The library functions that could change files without fopen. A second run must stop at them.
bool changes_files(std::string_view function) {
    constexpr std::array<std::string_view, 21> functions{
        "open",   "open64",  "openat",  "creat", "freopen", "freopen64", "remove",
        "unlink", "rename",  "mkdir",   "rmdir", "system",  "popen",     "truncate",
        "link",   "symlink", "mkstemp", "execl", "execlp",  "execv",     "execvp"};
    constexpr std::array<std::string_view, 5> verbs{"remove", "rename", "create_", "copy", "resize_file"};
    const bool is_std_filesystem =
        function.starts_with("_ZNSt10filesystem") &&
        std::ranges::any_of(verbs, [&](auto verb) { return function.find(verb) != std::string_view::npos; });
    return is_std_filesystem || std::ranges::find(functions, function) != functions.end();
}

/// The usual library functions that fill the program's memory. They take and return no floating-point value.
bool reads_input(std::string_view function) {
    constexpr std::array<std::string_view, 7> functions{"fread",  "fgets",   "read",  "pread",
                                                        "strcpy", "strncpy", "strcat"};
    const bool is_istream = function.starts_with("_ZNSirs") || function.starts_with("_ZNSi4read") ||
                            function.starts_with("_ZNSi7getline");
    return is_istream || function.ends_with("scanf") ||
           std::ranges::find(functions, function) != functions.end();
}

/// The usual ways to time something. They too take and return no floating-point value.
bool reads_clock(std::string_view function) {
    return function == "clock" || function == "gettimeofday" || function == "clock_gettime" ||
           (function.starts_with("_ZNSt6chrono") && function.ends_with("3nowEv"));
}

std::optional<Import> import_for(const char* name, const RunRequest& request) {
    const std::string_view symbol = name;
    if (request.discard_file_writes && changes_files(symbol)) return Import{Import::Kind::refused, symbol};
    // The simulator has one function for both, and is told which default stream the program has.
    const std::string plain(calls::without_per_thread_suffix(symbol));
    const auto function = reinterpret_cast<AnyFunction>(
        dlsym(RTLD_DEFAULT, active_probe->is_simulated() ? plain.c_str() : name));
    if (function == nullptr) return Import{Import::Kind::refused, symbol};
    if (active_probe->logs_host_writes() && reads_input(symbol))
        return Import{Import::Kind::input, symbol, function};
    if (active_probe->is_simulated() && reads_clock(symbol))
        return Import{Import::Kind::clock, symbol, function};
    if (active_probe->is_simulated() && (symbol.starts_with("cublas") || symbol.starts_with("curand")))
        return Import{Import::Kind::library, symbol, function};
    if (symbol == "__assert_fail") return Import{Import::Kind::assertion, symbol, function};
    if (!is_cuda_name(symbol) || is_pure(symbol)) return std::nullopt;
    if (symbol.starts_with("__") && plain != "__cudaLaunchKernel")
        return Import{Import::Kind::housekeeping, symbol, function};
    Import step{Import::Kind::step, symbol, function, calls::spec_of(calls::public_name(symbol))};
    step.spec.name = calls::public_name(symbol);
    step.spec.details.per_thread = plain != symbol;
    return step;
}

/// Null to leave the import as the loader bound it.
AnyFunction thunk_for(const char* name, const RunRequest& request) {
    static constexpr auto thunks = make_thunks(std::make_index_sequence<most_imports>());
    const auto bound = std::ranges::find(imports, name, &Import::symbol);
    if (bound != imports.end()) return thunks[bound - imports.begin()];
    auto import = import_for(name, request);
    if (!import) return nullptr;
    if (imports.size() == most_imports)
        refuse("a program that uses more than 256 different CUDA functions", {});
    imports.push_back(std::move(*import));
    return thunks[imports.size() - 1];
}

Word dynamic_entry(const link_map& library, Elf64_Sxword tag) {
    for (const Elf64_Dyn* entry = library.l_ld; entry->d_tag != DT_NULL; ++entry) {
        if (entry->d_tag == tag) return entry->d_un.d_val;
    }
    return 0;
}

Image image_of(const link_map& library) {
    const auto* header = reinterpret_cast<const Elf64_Ehdr*>(library.l_addr);
    Image image{library.l_addr};
    for (const Elf64_Phdr& segment :
         std::span(reinterpret_cast<const Elf64_Phdr*>(library.l_addr + header->e_phoff), header->e_phnum)) {
        if (segment.p_type == PT_LOAD) image.size = std::max(image.size, segment.p_vaddr + segment.p_memsz);
    }
    return image;
}

/// The global scope, which dlsym searches here, lacks the libraries that only the program links.
bool is_in_own_libraries(const link_map& library, const char* name) {
    return dlsym(const_cast<link_map*>(&library), name) != nullptr;
}

}  // namespace

void bind_imports(const void* code, Probe& probe) {
    Dl_info ignored;
    void* found = nullptr;
    if (probe.map().image.size != 0 || dladdr1(code, &ignored, &found, RTLD_DL_LINKMAP) == 0) return;
    const link_map& library = *static_cast<const link_map*>(found);
    probe.loaded_at(image_of(library));
    imports.clear();
    has_clock = false;

    const auto* symbols = reinterpret_cast<const Elf64_Sym*>(dynamic_entry(library, DT_SYMTAB));
    const auto* names = reinterpret_cast<const char*>(dynamic_entry(library, DT_STRTAB));
    for (const auto& [table, size] : {std::pair{DT_JMPREL, DT_PLTRELSZ}, std::pair{DT_RELA, DT_RELASZ}}) {
        const std::span relocations(reinterpret_cast<const Elf64_Rela*>(dynamic_entry(library, table)),
                                    dynamic_entry(library, size) / sizeof(Elf64_Rela));
        for (const Elf64_Rela& relocation : relocations) {
            const Elf64_Sym& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
            const char* name = names + symbol.st_name;
            if (symbol.st_shndx != SHN_UNDEF) continue;
            auto* const slot = reinterpret_cast<void**>(library.l_addr + relocation.r_offset);
            if (std::string_view(name) == "__cxa_finalize") *slot = reinterpret_cast<void*>(finalize);
            if (ELF64_ST_BIND(symbol.st_info) != STB_GLOBAL) continue;
            has_clock |= reads_clock(name) || std::strstr(name, "EventElapsedTime") != nullptr;
            if (dlsym(RTLD_DEFAULT, name) == nullptr && is_in_own_libraries(library, name)) continue;
            if (const AnyFunction function = thunk_for(name, probe.request()))
                *slot = reinterpret_cast<void*>(function);
        }
    }
}

bool imports_a_clock() {
    return has_clock;
}

void unload(void* library, std::function<void()> destructors_ran) {
    Unloading state{std::move(destructors_ran)};
    unloading = &state;
    dlclose(library);
    unloading = nullptr;
}

}  // namespace tutor::runner
