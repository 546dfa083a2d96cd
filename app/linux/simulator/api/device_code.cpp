#include "simulator/api/device_code.h"

#include <elf.h>
#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "simulator/api/contexts.h"
#include "simulator/machine/machine.h"
#include "simulator/ptx/joined_text.h"

namespace tutor::simulator {
namespace {

BlockKind block_kind_of(const ModuleVariable& variable) {
    if (variable.managed) return BlockKind::managed_variable;
    return variable.constant ? BlockKind::constant_variable : BlockKind::variable;
}

void store_initial_values(Gpu& gpu, const DeviceCode& code) {
    const std::vector<ModuleVariable>& variables = code.module->variables();
    for (std::size_t index = 0; index < variables.size(); ++index) {
        const Address address = code.variables.at(variables[index].name);
        const Bytes initial = code.module->initial_bytes(index);
        gpu.memory.fill(address, variables[index].size, 0, 1);
        if (!initial.empty()) gpu.memory.copy(address, address_of(initial.data()), initial.size());
    }
}

void install_module(Gpu& gpu, Handle handle, std::shared_ptr<Module> module) {
    DeviceCode& code = gpu.code.at(handle);
    std::vector<Address> addresses;
    for (const ModuleVariable& variable : module->variables()) {
        const Address address = gpu.memory.allocate(
            {block_kind_of(variable), std::max<std::uint64_t>(variable.size, 1), handle, 0, variable.name},
            variable.alignment);
        if (address == 0) gpu.memory.release_all_of(handle);
        require(address != 0, cudaErrorMemoryAllocation);
        addresses.push_back(code.variables[variable.name] = address);
    }
    module->bind(addresses);
    code.module = std::move(module);
    store_initial_values(gpu, code);
    point_host_at_managed_variables(gpu, handle);
}

std::shared_ptr<Module> parse_module(const Gpu& gpu, std::string_view ptx) {
    try {
        return std::make_shared<Module>(std::string(ptx), gpu.setup.sources);
    } catch (const std::runtime_error& error) {
        // Either side may be at fault, so this is no cudaErrorInvalidPtx.
        refuse_to_simulate(gpu, fmt::format("this PTX ({})", error.what()));
    }
}

void install_fat_binary(Gpu& gpu, Handle handle, const void* image) {
    FatBinary binary = read_fat_binary(image);
    if (binary.ptx.empty()) {
        refuse_to_simulate(gpu, binary.has_compressed_ptx
                                    ? "compressed device code (build with --no-compress)"
                                    : "device code without PTX");
    }
    gpu.code.at(handle).registers = std::move(binary.registers);
    gpu.code.at(handle).architecture = binary.architecture;
    const std::shared_ptr<Module> module = parse_module(gpu, ptx::joined_text(binary.ptx));
    module->set_frame_bytes(std::move(binary.frame_bytes));
    install_module(gpu, handle, module);
}

}  // namespace

void point_host_at_managed_variables(Gpu& gpu, Handle handle) {
    const DeviceCode& code = gpu.code.at(handle);
    for (const auto& [name, slot] : code.managed_slots) {
        if (!code.variables.contains(name)) continue;
        *slot = pointer_to(code.variables.at(name));
        gpu.variable_of_stand_in[*slot] = {handle, name};
    }
}

DeviceCode& loaded_code(Gpu& gpu, Handle code) {
    DeviceCode& found = gpu.code.at(code);
    if (!found.module) install_fat_binary(gpu, code, found.image);
    return found;
}

Handle load_image(Gpu& gpu, const void* image) {
    require(image != nullptr);
    if (is_fat_binary(image)) {
        const Handle handle = gpu.code.add({.owner = current_context()});
        install_fat_binary(gpu, handle, image);
        return handle;
    }
    const std::string_view text = static_cast<const char*>(image);
    if (text.starts_with(ELFMAG)) {
        for (const auto& [cubin, ptx] : gpu.ptx_of_cubins) {
            // It stops at the first difference, since the image may be shorter.
            if (std::mismatch(cubin.begin(), cubin.end(), text.data()).first == cubin.end())
                return load_image(gpu, ptx.c_str());
        }
        refuse_to_simulate(gpu, "loading machine code (a cubin): load its PTX");
    }
    require(text.find(".version") != std::string_view::npos, cudaErrorInvalidKernelImage);
    const Handle handle = gpu.code.add({.owner = current_context()});
    install_module(gpu, handle, parse_module(gpu, text));
    return handle;
}

void unload_code(Gpu& gpu, Handle code) {
    gpu.code.remove(code);
    gpu.memory.release_all_of(code);
    std::erase_if(gpu.functions.objects, [&](const auto& entry) { return entry.second.named.code == code; });
}

void unload_code_of(Gpu& gpu, Handle context) {
    std::vector<Handle> owned;
    for (const auto& [handle, code] : gpu.code.objects) {
        if (code.owner == context) owned.push_back(handle);
    }
    for (const Handle handle : owned) unload_code(gpu, handle);
}

void restore_program_variables(Gpu& gpu) {
    for (const auto& [handle, code] : gpu.code.objects) {
        if (code.module) store_initial_values(gpu, code);
    }
    for (auto& [handle, function] : gpu.functions.objects) function = {function.named};
}

const MemoryBlock& variable_named(Gpu& gpu, const CodeName& variable) {
    const DeviceCode& code = loaded_code(gpu, variable.code);
    const auto found = code.variables.find(variable.name);
    require(found != code.variables.end() || !code.module->find_kernel(variable.name));
    require(found != code.variables.end(), cudaErrorSymbolNotFound);
    return *gpu.memory.block_at(found->second);
}

const MemoryBlock& variable_behind(Gpu& gpu, const void* stand_in) {
    const auto found = gpu.variable_of_stand_in.find(stand_in);
    require(found != gpu.variable_of_stand_in.end(), cudaErrorInvalidSymbol);
    return variable_named(gpu, found->second);
}

}  // namespace tutor::simulator
