// Scalar code reaches its core's UB and its stack through low addresses, on
// every chip. Kernels include this file too, so it includes nothing itself.
#pragma once

namespace ascend {

constexpr __UINT64_TYPE__ kUbWindow = 0x80000;
constexpr __UINT64_TYPE__ kStackWindow = 0x100000, kStackWindowEnd = 0x1000000;
/// Of each core's slot in that window, unless an image names another.
constexpr __UINT64_TYPE__ kDefaultStackSize = 0x8000;

} // namespace ascend
