#include "simulator/api/launches.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include <cstring>

#include "simulator/api/child_launches.h"
#include "simulator/api/contexts.h"
#include "simulator/api/device_code.h"
#include "simulator/api/properties.h"
#include "simulator/api/streams.h"
#include "simulator/api/timing.h"
#include "simulator/api/toolkit.h"
#include "simulator/checkers/checkers.h"
#include "simulator/cost/cost_counter.h"
#include "simulator/replay/answers.h"
#include "trace/kernel_name.h"

namespace tutor::simulator {
namespace {

struct LoadedKernel {
    const DeviceCode& code;
    std::size_t index;

    const Kernel& declaration() const { return code.module->kernels()[index]; }
};

LoadedKernel load_kernel(Gpu& gpu, Handle function) {
    const CodeName& named = gpu.functions.at(function).named;
    const DeviceCode& code = loaded_code(gpu, named.code);
    const std::optional<std::size_t> index = code.module->find_kernel(named.name);
    require(index.has_value(), cudaErrorInvalidDeviceFunction);
    return {code, *index};
}

Bytes pack_arguments(const Kernel& kernel, const KernelArguments& arguments) {
    Bytes packed(kernel.parameter_bytes);
    if (arguments.each == nullptr) {
        require(arguments.packed.size() >= packed.size());
        std::copy_n(arguments.packed.begin(), packed.size(), packed.begin());
        return packed;
    }
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
        const KernelParameter& parameter = kernel.parameters[index];
        require(arguments.each[index] != nullptr);
        std::memcpy(packed.data() + parameter.offset, arguments.each[index], parameter.size);
    }
    return packed;
}

cudaError_t error_of_fault(Fault fault) {
    switch (fault) {
        case Fault::none: return cudaSuccess;
        case Fault::illegal_address: return cudaErrorIllegalAddress;
        case Fault::misaligned_address: return cudaErrorMisalignedAddress;
        case Fault::assertion: return cudaErrorAssert;
        case Fault::trap: break;
    }
    return cudaErrorLaunchFailure;
}

struct IdleObserver final : Observer {
    bool needs_block(std::uint64_t /*block*/) override { return false; }
};

/// An observer is one row here.
std::vector<ObserverFactory> observers_for(const Gpu& gpu) {
    std::vector<ObserverFactory> observers;
    if (gpu.setup.check_kernels) observers.emplace_back(make_checkers);
    // The time between two events comes from the counts of the launches that run after the first.
    if (gpu.setup.count_cost || gpu.has_timing_event)
        observers.emplace_back(
            [&gpu](LaunchView& view) { return make_cost_counter(view, gpu.setup.count_cost); });
    // Observed code has more instructions, so its warps take their turns at other places. A replay must do
    // the same.
    if (observers.empty() && gpu.setup.pause_at)
        observers.emplace_back([](LaunchView& /*view*/) { return std::make_unique<IdleObserver>(); });
    return observers;
}

/// Does not return if the run is to pause at this launch.
void pause_if_asked(Gpu& gpu, Module& module, std::size_t kernel, const Launch& asked, std::uint64_t number) {
    if (gpu.setup.pause_at != number) return;
    Launch launch = asked;
    const auto run = [&](std::vector<ObserverFactory> observers) {
        launch.observers = std::move(observers);
        return module.run(kernel, launch, gpu.memory, gpu.settings.heap);
    };
    gpu.setup.pause([&](const ReplayQuestion& question) {
        return answer_question(question, {number, launch, gpu.memory, run});
    });
}

double seconds_taken(const Gpu& gpu, const Launch& launch, const LaunchResult& result) {
    if (result.first_blocks == 0 || gpu.setup.count_cost)
        return kernel_seconds(result.instructions, result.report.cost, 1);
    return kernel_seconds(
        result.first_instructions, result.report.cost,
        static_cast<double>(launch.grid.count()) / static_cast<double>(result.first_blocks));
}

void take_launch_result(Gpu& gpu, LaunchResult result, PendingReport& pending) {
    if (result.refusal) {
        // These say why threads would wait for ever.
        if (pending.done && !result.report.warp_facts.empty())
            pending.done({.warp_facts = std::move(result.report.warp_facts)});
        refuse_to_simulate(gpu, result.refusal->what, result.refusal->where);
    }
    result.report.printed |= !result.output.empty();  // By the launches that it made.
    if (!gpu.setup.count_cost) result.report.cost.reset();
    if (result.read_clock) {
        give_notice(
            gpu,
            "clock() and clock64() are simulated in kernels: they say nothing about a real GPU's speed.");
    }
    gpu.settings.has_printed |= !result.output.empty();
    gpu.kernel_output += result.output;
    std::fwrite(result.errors.data(), 1, result.errors.size(), stderr);
    gpu.fault = error_of_fault(result.fault);
    result.report.launch_number = pending.number;
    // A trace of a long loop would otherwise be mostly shared memory.
    constexpr std::uint64_t launches_with_shared_contents = 64;
    for (SharedArray& array : result.report.shared) {
        if (pending.number >= launches_with_shared_contents) array.contents = {};
    }
    if (std::exchange(pending.has_run, true) && result.report.facts.empty() &&
        result.report.warp_facts.empty())
        return;
    if (pending.done) return pending.done(std::move(result.report));
    pending.report = std::move(result.report);
}

void run_launch(Gpu& gpu, Module& module, std::size_t kernel, Launch launch, PendingReport& pending) {
    launch.observers = observers_for(gpu);
    if (!gpu.setup.checks_every_block) launch.check_budget = &gpu.check_budget;
    // A timing loop must not take the whole budget, and minutes, for the same kernel again and again.
    constexpr std::uint64_t kept_for_other_kernels = 700'000'000;
    if (!gpu.kernels_run.emplace(&module, kernel).second) launch.check_reserve = kept_for_other_kernels;
    if (gpu.setup.progress) {
        launch.progress = [&](LaunchProgress progress, double seconds_worked) {
            progress.kernel = source_name_of_kernel(module.kernels()[kernel].name);
            return gpu.setup.progress(progress, seconds_worked);
        };
    }
    if (launch.cooperative) {
        constexpr std::uint64_t workspace_bytes = 8;
        if (gpu.grid_workspace == 0)
            gpu.grid_workspace = gpu.memory.allocate({BlockKind::variable, workspace_bytes});
        launch.grid_workspace = gpu.grid_workspace;
        std::memset(gpu.memory.view(launch.grid_workspace).bytes, 0, workspace_bytes);
        std::memset(gpu.memory.view(launch.grid_workspace).written, 1, workspace_bytes);
    }
    pause_if_asked(gpu, module, kernel, launch, pending.number);
    const std::optional<LaunchResult> known =
        gpu.repeated_launches.recall(module, kernel, launch, gpu.memory);
    LaunchResult result = known ? *known : module.run(kernel, launch, gpu.memory, gpu.settings.heap);
    // A library writes to memory in ways of its own.
    const bool has_library = gpu.setup.gpu_libraries.size() > 1;
    if (!known && !has_library) gpu.repeated_launches.remember(result, gpu.memory);
    run_children(gpu, module, launch, result);
    const bool gave_up = result.gave_up;
    gpu.seconds += seconds_taken(gpu, launch, result);
    take_launch_result(gpu, std::move(result), pending);
    if (gave_up) gpu.setup.give_up();
}

}  // namespace

Handle function_behind(const Gpu& gpu, const void* stub) {
    const auto found = gpu.function_of_stub.find(stub);
    require(stub != nullptr, cudaErrorInvalidDeviceFunction);
    require(found != gpu.function_of_stub.end(), not_a_kernel_error(gpu));
    return found->second;
}

Handle function_named(Gpu& gpu, const CodeName& kernel) {
    require(loaded_code(gpu, kernel.code).module->find_kernel(kernel.name).has_value(),
            cudaErrorSymbolNotFound);
    for (const auto& [handle, function] : gpu.functions.objects) {
        if (function.named.code == kernel.code && function.named.name == kernel.name) return handle;
    }
    return gpu.functions.add({kernel});
}

cudaFuncAttributes attributes_of_function(Gpu& gpu, Handle function) {
    const KernelFunction& settings = gpu.functions.at(function);
    const LoadedKernel kernel = load_kernel(gpu, function);
    const KernelNeeds needs = kernel.code.module->needs(kernel.index);
    const auto registers = kernel.code.registers.find(settings.named.name);
    const std::uint32_t bound = kernel.declaration().max_threads;

    cudaFuncAttributes attributes{};
    attributes.sharedSizeBytes = needs.static_shared_bytes;
    attributes.localSizeBytes = needs.local_bytes;
    for (const ModuleVariable& variable : kernel.code.module->variables()) {
        if (!variable.constant) continue;
        attributes.constSizeBytes = round_up(attributes.constSizeBytes, variable.alignment) + variable.size;
    }
    attributes.maxThreadsPerBlock = bound != 0 ? std::min<int>(bound, max_block_threads) : max_block_threads;
    attributes.numRegs = registers != kernel.code.registers.end() ? registers->second : 0;
    attributes.ptxVersion = attributes.binaryVersion = kernel.code.architecture;
    attributes.maxDynamicSharedSizeBytes = settings.max_dynamic_shared.value_or(
        default_shared_bytes - static_cast<int>(needs.static_shared_bytes));
    attributes.preferredShmemCarveout = settings.carveout;
    return attributes;
}

KernelParameter parameter_of_function(Gpu& gpu, Handle function, std::size_t index) {
    const std::vector<KernelParameter>& parameters = load_kernel(gpu, function).declaration().parameters;
    require(index < parameters.size());
    return parameters[index];
}

void set_function_attribute(Gpu& gpu, Handle function, int attribute, int value) {
    const auto static_bytes = static_cast<int>(attributes_of_function(gpu, function).sharedSizeBytes);
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
        require(value >= 0 &&
                value <= device_attribute(gpu, cudaDevAttrMaxSharedMemoryPerBlockOptin) - static_bytes);
        gpu.functions.at(function).max_dynamic_shared = value;
    } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
        require(value >= -1 && value <= 100);
        gpu.functions.at(function).carveout = value;
    } else {
        require(attribute > cudaFuncAttributePreferredSharedMemoryCarveout &&
                attribute < cudaFuncAttributeMax);
        refuse_to_simulate(gpu, "thread block clusters");
    }
}

int resident_blocks(Gpu& gpu, Handle function, int block_threads, std::uint64_t dynamic_shared_bytes) {
    const cudaFuncAttributes attributes = attributes_of_function(gpu, function);
    require(block_threads > 0);
    if (block_threads > max_block_threads ||
        dynamic_shared_bytes > static_cast<std::uint64_t>(attributes.maxDynamicSharedSizeBytes)) {
        return 0;
    }
    // Registers and shared memory are handed out in these units, and each of four schedulers has its own
    // registers.
    constexpr std::uint64_t unit = 256;
    constexpr std::uint64_t schedulers = 4;
    const auto limit = [&](int attribute) {
        return static_cast<std::uint64_t>(device_attribute(gpu, attribute));
    };
    const std::uint64_t warps = round_up(block_threads, warp_size) / warp_size;
    const std::uint64_t warp_registers = round_up(std::max(attributes.numRegs, 1) * warp_size, unit);
    const std::uint64_t shared = round_up(
        attributes.sharedSizeBytes + dynamic_shared_bytes + limit(cudaDevAttrReservedSharedMemoryPerBlock),
        unit);
    return static_cast<int>(std::min<std::uint64_t>({
        limit(cudaDevAttrMaxBlocksPerMultiprocessor),
        limit(cudaDevAttrMaxThreadsPerMultiProcessor) / warp_size / warps,
        multiprocessor_registers / schedulers / warp_registers * schedulers / warps,
        limit(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / std::max(shared, unit),
    }));
}

void launch_kernel(Gpu& gpu, Handle function, const CallConfiguration& configuration,
                   KernelArguments arguments, cudaError_t bad_shape) {
    const cudaFuncAttributes attributes = attributes_of_function(gpu, function);
    require(is_possible_shape(configuration.grid, configuration.block), bad_shape);
    require(configuration.block.count() <= static_cast<std::uint64_t>(attributes.maxThreadsPerBlock));
    require(configuration.shared_bytes <= static_cast<std::uint64_t>(attributes.maxDynamicSharedSizeBytes));
    require(attributes.localSizeBytes <= max_local_bytes);

    const LoadedKernel kernel = load_kernel(gpu, function);
    Launch launch{configuration.grid, configuration.block,
                  static_cast<std::uint32_t>(configuration.shared_bytes),
                  pack_arguments(kernel.declaration(), arguments)};
    launch.textures = &gpu.textures;
    launch.stack_bytes = get_limit(gpu, cudaLimitStackSize);
    launch.multiprocessors = std::max(device_attribute(gpu, cudaDevAttrMultiProcessorCount), 1);
    if (configuration.cooperative) {
        const std::uint64_t each = resident_blocks(gpu, function, static_cast<int>(launch.block.count()),
                                                   launch.dynamic_shared_bytes);
        require(launch.grid.count() <= each * launch.multiprocessors, cudaErrorCooperativeLaunchTooLarge);
        launch.cooperative = true;
    }
    const auto pending = std::make_shared<PendingReport>();
    enqueue(gpu, configuration.stream,
            [&gpu, module = kernel.code.module, index = kernel.index, launch = std::move(launch), pending] {
                run_launch(gpu, *module, index, launch, *pending);
            });
    pending->number = gpu.launches_made++;
    gpu.newest_launch = pending;
}

}  // namespace tutor::simulator
