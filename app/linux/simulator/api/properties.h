// What the simulated GPU says about itself: a small T4 unless its DeviceModel says otherwise.
#pragma once

#include <cstdint>
#include <string_view>

#include "simulator/api/gpu.h"
#include "simulator/machine/lanes.h"
#include "simulator/machine/machine.h"

namespace tutor::simulator {

constexpr int max_block_threads = 1024;
constexpr Dim3 max_block{1024, 1024, 64};
constexpr Dim3 max_grid{0x7fff'ffff, 65535, 65535};
constexpr int default_shared_bytes = 48 << 10;
constexpr int multiprocessor_registers = 64 << 10;

std::string device_name(const Gpu& gpu);
int device_attribute(const Gpu& gpu, int attribute);
/// For the program's own question. It may give up at the answer, so a feature that is not simulated is named.
int answer_about_device(Gpu& gpu, int attribute);
/// The same for a program that has read all the properties at once, and ends without using the device.
void name_missing_features(Gpu& gpu);
bool is_possible_shape(const Dim3& grid, const Dim3& block);

/// Fills a cudaDeviceProp as the program's toolkit lays it out.
void write_properties(const Gpu& gpu, void* properties);

}  // namespace tutor::simulator
