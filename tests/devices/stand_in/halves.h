// Half precision, for which an accelerator has kernels and the CPU mostly has none: computed in float32 and rounded.
#pragma once

#include <vector>

#include "paddle/phi/core/dense_tensor.h"

inline bool is_half(phi::DataType dtype) {
  return dtype == phi::DataType::FLOAT16 || dtype == phi::DataType::BFLOAT16;
}

// Makes each half-precision tensor of one call a float32 one, until the call ends.
class Widening {
 public:
  ~Widening() {
    for (auto& each : all_) *each.tensor = each.narrow;
  }

  void add(phi::DenseTensor* tensor, bool is_output) {
    for (auto& each : all_)
      if (each.tensor == tensor) return void(each.is_output |= is_output);
    if (!is_half(tensor->dtype())) return;
    phi::DenseTensor wide(std::shared_ptr<phi::Allocation>(), phi::DenseTensorMeta(phi::DataType::FLOAT32, tensor->dims()));
    if (tensor->Holder()) allocate(wide);
    if (tensor->initialized()) convert(*tensor, wide);
    all_.push_back({tensor, *tensor, is_output});
    *tensor = wide;
  }

  void round_outputs() {
    for (auto& [wide, narrow, is_output] : all_) {
      if (!is_output || !wide->Holder()) continue;
      bool has_room = narrow.initialized() && narrow.numel() == wide->numel();
      narrow.Resize(wide->dims());
      if (!has_room) allocate(narrow);
      convert(*wide, narrow);
    }
  }

 private:
  static void allocate(phi::DenseTensor& tensor) {
    size_t bytes = tensor.numel() * phi::SizeOf(tensor.dtype()) + 64;
    auto release = [](phi::Allocation* memory) { free(memory->ptr()); };
    tensor.clear();
    tensor.ResetHolder(std::make_shared<phi::Allocation>(calloc(bytes, 1), bytes, release, phi::CPUPlace()));
  }

  template <typename Visit>
  static void visit(phi::DenseTensor& tensor, Visit with) {
    if (tensor.dtype() == phi::DataType::FLOAT16) return with(static_cast<phi::dtype::float16*>(tensor.data()));
    if (tensor.dtype() == phi::DataType::BFLOAT16) return with(static_cast<phi::dtype::bfloat16*>(tensor.data()));
    with(static_cast<float*>(tensor.data()));
  }

  static void convert(phi::DenseTensor& from, phi::DenseTensor& to) {
    if (!from.numel()) return;
    visit(from, [&](auto* source) {
      visit(to, [&](auto* target) {
        for (long n = 0; n < from.numel(); n++) target[n] = std::decay_t<decltype(*target)>(float(source[n]));
      });
    });
  }

  struct Widened {
    phi::DenseTensor* tensor;
    phi::DenseTensor narrow;
    bool is_output;
  };
  std::vector<Widened> all_;
};
