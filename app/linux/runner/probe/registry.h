#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/probe/call.h"
#include "runner/probe/device_memory.h"
#include "runner/probe/host_memory.h"

namespace tutor::runner {

/// The kernels and symbols that nvcc's start-up code announced to the runtime.
class Registry {
public:
    /// Takes note of one of the __cuda* calls, after the runtime has answered it.
    void note(std::string_view symbol, const Words& words);
    /// Learns from a fat binary which of the runtime's services its kernels use.
    void scan_device_code(Address wrapper);
    void name_driver_function(Address handle, std::string name) { kernels_[handle] = {std::move(name)}; }

    /// Does nothing for a program with a __managed__ variable, which could see the difference.
    void load_device_code(Device& device) const;

    /// Whether any kernel calls malloc. A context keeps its heap, and can no longer resize it.
    bool uses_device_heap() const { return uses_device_heap_; }
    bool uses_device_printf() const { return uses_device_printf_; }

    /// The host function that stands for a kernel, from it or from the runtime's handle for it.
    Address stub_of(Address kernel) const;
    bool is_stub(Address function) const { return kernels_.contains(function); }
    /// The user's frames above a hook's, without the stub that nvcc made for a kernel.
    CallStack user_stack(const ProgramMap& map, const void* frame) const;
    /// As in the source: "add_one", "tally<int, 7>".
    std::string kernel_name(Address kernel) const;

    /// Gives each of the user's symbols its regions, once its address is known. Returns those that the
    /// host can touch: the new stand-ins and __managed__ variables.
    std::vector<RegionId> publish_symbols(Device& device, HostMemory& host, DeviceMemory& memory,
                                          RegionTable& regions);
    /// The device address of the symbol with this stand-in, or 0.
    Address symbol_address(Address stand_in) const;
    /// After the context has been destroyed, symbols are loaded anew.
    void forget_addresses();
    /// Whether a __managed__ variable begins in this range, even one that no call has published yet.
    bool has_managed_variable(Address first, Address last) const;

private:
    struct Symbol {
        Address stand_in = 0;  ///< For a __managed__ variable, the host's pointer to it.
        std::uint64_t size = 0;
        Space space = Space::device_symbol;
        Address address = 0;
        bool looked_up = false;
    };

    struct KernelName {
        std::string mangled;
        mutable std::string in_source;  ///< Worked out when first asked for.
    };

    std::map<Address, KernelName> kernels_;
    std::map<Address, Address> stubs_;
    std::vector<Symbol> symbols_;
    bool uses_device_heap_ = false;
    bool uses_device_printf_ = false;
};

/// nvcc leaves an unused host variable for each __shared__ one at file scope. This keeps those out of the
/// trace.
void hide_shared_variables(Address wrapper, const ProgramMap& map, HostMemory& host);

}  // namespace tutor::runner
