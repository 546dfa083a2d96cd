#include "runner/probe/registry.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include "trace/kernel_name.h"

namespace tutor::runner {
namespace {

/// A fat binary's bytes, among which is its uncompressed PTX.
std::string_view device_code(Address wrapper) {
    struct FatBinary {
        std::uint32_t magic;
        std::uint16_t version;
        std::uint16_t header_bytes;
        std::uint64_t bytes;
    };
    const FatBinary* binary = reinterpret_cast<const FatBinary* const*>(wrapper)[1];
    return {reinterpret_cast<const char*>(binary), binary->header_bytes + binary->bytes};
}

/// What follows the first `part`; empty if there is none.
std::string_view after(std::string_view text, std::string_view part) {
    const auto* found = static_cast<const char*>(memmem(text.data(), text.size(), part.data(), part.size()));
    return found != nullptr ? text.substr(found - text.data() + part.size()) : std::string_view();
}

/// A call needs the declaration `.extern .func (...) NAME`.
bool device_code_calls(Address wrapper, const std::string& function) {
    return !after(device_code(wrapper), ") " + function).empty();
}

}  // namespace

void Registry::scan_device_code(Address wrapper) {
    uses_device_heap_ = uses_device_heap_ || device_code_calls(wrapper, "malloc");
    uses_device_printf_ = uses_device_printf_ || device_code_calls(wrapper, "vprintf");
}

void hide_shared_variables(Address wrapper, const ProgramMap& map, HostMemory& host) {
    if (map.debug.globals.empty()) return;
    // `.shared .align 4 .b8 tile[64];`. A name that starts with _ZZ is a function's own.
    for (std::string_view rest = device_code(wrapper); !(rest = after(rest, ".shared .align ")).empty();) {
        const std::string_view declaration = rest.substr(0, rest.find_first_of("[;"));
        const std::string_view symbol = declaration.substr(declaration.rfind(' ') + 1);
        if (symbol.starts_with("_ZZ")) continue;
        for (const Variable& global : map.debug.globals) {
            const std::string mangled = std::to_string(global.name.size()) + global.name;
            const bool is_it = symbol.starts_with("_Z")
                                   ? symbol.ends_with(mangled) || symbol.ends_with(mangled + "E")
                                   : symbol == global.name;
            if (is_it) host.hide_global(map.address_of(global.place, {}));
        }
    }
}

void Registry::note(std::string_view symbol, const Words& words) {
    if (symbol == "__cudaRegisterFunction") {
        kernels_[words[1]] = {reinterpret_cast<const char*>(words[3])};
    } else if (symbol == "__cudaGetKernel") {
        stubs_[*reinterpret_cast<const Address*>(words[0])] = words[1];
    } else if (symbol == "__cudaRegisterVar") {
        const bool constant = static_cast<int>(words[6]) != 0;
        symbols_.push_back({words[1], words[5], constant ? Space::constant_symbol : Space::device_symbol});
    } else if (symbol == "__cudaRegisterManagedVar") {
        symbols_.push_back({words[1], words[5], Space::managed});
    }
}

void Registry::load_device_code(Device& device) const {
    if (std::ranges::count(symbols_, Space::managed, &Symbol::space) != 0) return;
    for (const Symbol& symbol : symbols_)
        device.symbol_address(reinterpret_cast<const void*>(symbol.stand_in));
    for (const auto& [stub, name] : kernels_) device.load_kernel(reinterpret_cast<const void*>(stub));
}

Address Registry::stub_of(Address kernel) const {
    const auto found = stubs_.find(kernel);
    return found != stubs_.end() ? found->second : kernel;
}

CallStack Registry::user_stack(const ProgramMap& map, const void* frame) const {
    CallStack stack = map.stack_above(frame);
    // The stub has the line of the kernel's definition. The launch's line is in the stub's caller.
    const auto stub = std::ranges::find_if(
        stack, [&](const LiveFrame& each) { return is_stub(map.image.base + each.function->begin); });
    if (stub != stack.end()) stack.erase(stack.begin(), stub + 1);
    return stack;
}

std::string Registry::kernel_name(Address kernel) const {
    const auto found = kernels_.find(stub_of(kernel));
    if (found == kernels_.end()) return "kernel";
    const KernelName& name = found->second;
    if (name.in_source.empty()) name.in_source = source_name_of_kernel(name.mangled);
    return name.in_source;
}

std::vector<RegionId> Registry::publish_symbols(Device& device, HostMemory& host, DeviceMemory& memory,
                                                RegionTable& regions) {
    std::vector<RegionId> to_watch;
    for (Symbol& symbol : symbols_) {
        const Variable* variable = symbol.looked_up ? nullptr : host.global_at(symbol.stand_in);
        if (variable == nullptr) continue;
        const bool managed = symbol.space == Space::managed;
        if (managed) host.hide_global(symbol.stand_in);
        symbol.address = managed ? *reinterpret_cast<const Address*>(symbol.stand_in)
                                 : device.symbol_address(reinterpret_cast<const void*>(symbol.stand_in));
        // The runtime may not have set a managed variable's pointer yet, so try again at the next call.
        symbol.looked_up = !managed || symbol.address != 0;
        if (symbol.address == 0) continue;

        const TypeId type = managed ? regions.types()[variable->type].element : variable->type;
        const Allocation& buffer =
            memory.add({variable->name, symbol.space, symbol.address, symbol.size, type, variable->declared},
                       ByteState::known);
        memory.publish({symbol.address});
        if (managed) {
            to_watch.push_back(*buffer.id);
            continue;
        }
        const RegionId stand_in = host.publish_stand_in(symbol.stand_in, buffer.region);
        regions.revise(stand_in).twin = buffer.id;
        regions.revise(*buffer.id).twin = stand_in;
        to_watch.push_back(stand_in);
    }
    return to_watch;
}

bool Registry::has_managed_variable(Address first, Address last) const {
    return std::ranges::any_of(symbols_, [&](const Symbol& symbol) {
        if (symbol.space != Space::managed) return false;
        const Address address = *reinterpret_cast<const Address*>(symbol.stand_in);
        return first <= address && address <= last;
    });
}

Address Registry::symbol_address(Address stand_in) const {
    const auto found = std::ranges::find_if(symbols_, [&](const Symbol& symbol) {
        return stand_in == (symbol.space == Space::managed ? symbol.address : symbol.stand_in);
    });
    return found != symbols_.end() ? found->address : 0;
}

void Registry::forget_addresses() {
    for (Symbol& symbol : symbols_) {
        symbol.address = 0;
        // A managed variable's pointer is stale until the runtime chooses to renew it.
        symbol.looked_up = symbol.space == Space::managed;
    }
}

}  // namespace tutor::runner
