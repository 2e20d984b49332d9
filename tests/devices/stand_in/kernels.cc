// Each CPU kernel, registered again for the cards. For the length of a call its tensors are labelled "cpu".
//
// Paddle calls a kernel through a plain function pointer of the kernel's own signature. On x86-64 one signature can
// stand for all: integers and pointers come in six registers and then on the stack, and floats in eight registers.
#include <sys/mman.h>

#include <cstring>
#include <deque>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "paddle/phi/backends/context_pool.h"
#include "paddle/phi/core/dense_tensor.h"
#include "paddle/phi/core/kernel_factory.h"
#include "paddle/utils/optional.h"
#include "halves.h"
#include "stand_in.h"

namespace {

using phi::DenseTensor;
using Memory = std::shared_ptr<phi::Allocation>;
using Tensors = std::vector<DenseTensor*>;

enum Role { OTHER, INPUT, OPTIONAL_INPUT, INPUTS, OPTIONAL_INPUTS, OUTPUT, OUTPUTS };

struct Kernel {
  std::string name;
  void* function;
  std::vector<Role> roles;  // of the integer and pointer arguments after the context
  bool widens = false;      // whether it stands for a half-precision kernel that the CPU lacks
};

constexpr size_t IN_REGISTERS = 5, ON_STACK = 40;
constexpr int MOST_FLOATS = 7;  // the eighth register tells `run` which kernel it stands for
struct Stack {
  long words[ON_STACK];
};
using AnyKernel = void (*)(phi::DeviceContext*, long, long, long, long, long, double, double, double, double, double,
                           double, double, Stack);

struct Label : phi::Allocation {
  static phi::Place& of(const Memory& memory) { return static_cast<Label*>(memory.get())->place_; }
};

// One call's tensors, lent to the CPU until it ends.
class Loan {
 public:
  Loan(const Kernel& kernel, const phi::Place& card) : kernel_(kernel), card_(card) {}

  ~Loan() {
    for (auto& memory : lent_) Label::of(memory) = card_;
  }

  void take(Role role, long argument) {
    if (!argument) return;
    auto* tensor = reinterpret_cast<DenseTensor*>(argument);
    switch (role) {
      case INPUT:
        give_dropped_factor_memory(tensor);
        return lend(tensor);
      case OPTIONAL_INPUT:
        return lend(reinterpret_cast<paddle::optional<DenseTensor>*>(argument)->get_ptr());
      case OPTIONAL_INPUTS:
        return take(INPUTS, reinterpret_cast<long>(reinterpret_cast<paddle::optional<Tensors>*>(argument)->get_ptr()));
      case INPUTS:
      case OUTPUTS:
        for (auto* each : *reinterpret_cast<Tensors*>(argument))
          take(role == INPUTS ? INPUT : OUTPUT, reinterpret_cast<long>(each));
        return;
      case OUTPUT:
        return take_output(tensor);
      case OTHER:
        return;
    }
  }

  void widen(Widening& widening) {
    for (auto* tensor : inputs_) widening.add(const_cast<DenseTensor*>(tensor), false);
    for (auto* tensor : outputs_) widening.add(tensor, true);
  }

  void label_outputs() {
    for (auto* tensor : outputs_)
      if (tensor->Holder() && !has(on_host_, tensor->Holder())) Label::of(tensor->Holder()) = card_;
    for (auto& [tensor, before] : dropped_)
      if (!tensor->Holder()) tensor->ShareBufferWith(before);  // the kernel never allocated it
  }

 private:
  static bool has(const std::vector<Memory>& all, const Memory& memory) {
    return std::find(all.begin(), all.end(), memory) != all.end();
  }

  void lend(const DenseTensor* tensor) {
    if (!tensor || !tensor->Holder()) return;
    inputs_.push_back(tensor);
    if (has(lent_, tensor->Holder())) return;
    auto& place = Label::of(tensor->Holder());
    if (place.GetType() != phi::AllocationType::CUSTOM) return on_host_.push_back(tensor->Holder());
    if (place != card_ && tensor->numel())
      throw std::runtime_error("illegal memory access: " + kernel_.name + " ran on " + card_.DebugString() +
                               " with a tensor on " + place.DebugString());
    lent_.push_back(tensor->Holder());
    place = phi::CPUPlace();
  }

  // A device's kernel cannot write to memory in another place, and allocates anew.
  void take_output(DenseTensor* tensor) {
    if (kernel_.name == "shape" || kernel_.name == "shape64") return;  // whose result is on the host everywhere
    auto& memory = tensor->Holder();
    bool is_input = std::find(inputs_.begin(), inputs_.end(), tensor) != inputs_.end();
    if (memory && memory->place() != card_ && !is_input && !has(lent_, memory)) {
      dropped_.emplace_back(tensor, *tensor);
      tensor->clear();
    }
    lend(tensor);
    outputs_.push_back(tensor);
  }

  // Off the CPU, Paddle frees the factor that a product's gradient does not need. The CPU's kernel still reads it.
  void give_dropped_factor_memory(DenseTensor* tensor) {
    if (kernel_.name.rfind("multiply_", 0) || !tensor->Holder() || tensor->Holder()->ptr() || !tensor->numel()) return;
    size_t bytes = tensor->numel() * 16 + tensor->meta().offset;
    auto release = [](phi::Allocation* memory) { free(memory->ptr()); };
    tensor->ResetHolder(std::make_shared<phi::Allocation>(calloc(bytes, 1), bytes, release, card_));
  }

  const Kernel& kernel_;
  phi::Place card_;
  std::vector<Memory> lent_, on_host_;
  std::vector<const DenseTensor*> inputs_;
  Tensors outputs_;
  std::vector<std::pair<DenseTensor*, DenseTensor>> dropped_;
};

// The CPU's context, drawing from the card's random stream for the length of a call.
struct BorrowedContext {
  explicit BorrowedContext(phi::DeviceContext* card) { cpu->SetGenerator(card->GetGenerator()); }
  ~BorrowedContext() { cpu->SetGenerator(own); }
  phi::DeviceContext* cpu = phi::DeviceContextPool::Instance().Get(phi::CPUPlace());
  phi::Generator* own = cpu->GetGenerator();
};

void run(phi::DeviceContext* context, long a0, long a1, long a2, long a3, long a4, double f0, double f1, double f2,
         double f3, double f4, double f5, double f6, double which, Stack stack) {
  Kernel* kernel;
  memcpy(&kernel, &which, sizeof kernel);
  auto function = reinterpret_cast<AnyKernel>(kernel->function);
  if (!may_use_cards()) throw std::runtime_error("a forked process cannot use the cards that its parent has used");
  note(KERNEL, kernel->name.c_str());
  if (kernel->name == "assign")  // it is Paddle's own copy between places, the same on every device
    return function(context, a0, a1, a2, a3, a4, f0, f1, f2, f3, f4, f5, f6, stack);

  static std::mutex one_at_a_time;
  std::unique_lock lock(one_at_a_time);
  long registers[] = {a0, a1, a2, a3, a4};
  Loan loan(*kernel, context->GetPlace());
  for (size_t n = 0; n < kernel->roles.size(); n++)
    loan.take(kernel->roles[n], n < IN_REGISTERS ? registers[n] : stack.words[n - IN_REGISTERS]);
  try {
    Widening widening;
    if (kernel->widens) loan.widen(widening);
    function(BorrowedContext(context).cpu, a0, a1, a2, a3, a4, f0, f1, f2, f3, f4, f5, f6, stack);
    widening.round_outputs();
  } catch (...) {
    note(KERNEL_FAILED, kernel->name.c_str());
    throw;
  }
  loan.label_outputs();
}

// A function that calls `run` for this kernel: movabs rax, kernel; movq xmm7, rax; movabs rax, run; jmp rax.
void* entry_for(const Kernel* kernel) {
  static auto* code = static_cast<char*>(
      mmap(nullptr, 1 << 20, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  void *entry = code, *target = reinterpret_cast<void*>(run);
  auto put = [](const void* bytes, size_t count) { code = static_cast<char*>(mempcpy(code, bytes, count)); };
  put("\x48\xb8", 2), put(&kernel, 8), put("\x66\x48\x0f\x6e\xf8", 5);
  put("\x48\xb8", 2), put(&target, 8), put("\xff\xe0", 2);
  return entry;
}

// Fills in the roles, and moves the tensors to the backend. False if the kernel takes what `run` cannot pass on.
bool describe(phi::KernelArgsDef& arguments, phi::Backend backend, std::vector<Role>& roles) {
  bool all_dense = true;
  auto is = [&](phi::TensorArgDef& tensor, const char* word) { return strstr(tensor.type_index.name(), word); };
  auto add = [&](phi::TensorArgDef& tensor, Role one, Role many) {
    all_dense &= is(tensor, "DenseTensor") != nullptr;
    roles.push_back(is(tensor, "vector") ? many : one);
    if (tensor.backend == phi::Backend::CPU) tensor.backend = backend;
  };
  for (auto& input : arguments.input_defs())
    is(input, "optional") ? add(input, OPTIONAL_INPUT, OPTIONAL_INPUTS) : add(input, INPUT, INPUTS);
  int floats = 0;
  for (auto& attribute : arguments.attribute_defs()) {
    auto type = attribute.type_index;
    if (type == phi::AttributeType::FLOAT32 || type == phi::AttributeType::FLOAT64) floats++;
    else roles.push_back(OTHER);
  }
  for (auto& output : arguments.output_defs()) add(output, OUTPUT, OUTPUTS);
  return all_dense && floats <= MOST_FLOATS && roles.size() <= IN_REGISTERS + ON_STACK;
}

}  // namespace

void register_kernels() {
  static std::deque<Kernel> kernels;
  auto backend = phi::TransToPhiBackend(phi::CustomPlace("npu", 0));
  for (auto& [name, by_key] : phi::KernelFactory::Instance().kernels()) {
    if (name.rfind("memcpy", 0) == 0) continue;
    for (auto& [key, cpu_kernel] : phi::KernelKeyMap(by_key)) {
      if (key.backend() != phi::Backend::CPU || key.layout() != phi::DataLayout::ALL_LAYOUT) continue;
      if (by_key.count({phi::Backend::CUSTOM, key.layout(), key.dtype()})) continue;  // Paddle has one for all devices
      Kernel kernel{name, cpu_kernel.GetVariadicKernelFn<void*>()};
      auto arguments = cpu_kernel.args_def();
      if (!kernel.function || !describe(arguments, backend, kernel.roles)) continue;
      auto in_a_program = [cpu_kernel = cpu_kernel](phi::KernelContext* context) { cpu_kernel(context); };
      auto add = [&](phi::DataType dtype) {
        kernel.widens = dtype != key.dtype();
        phi::Kernel card_kernel(in_a_program, entry_for(&kernels.emplace_back(kernel)));
        *card_kernel.mutable_args_def() = arguments;
        for (auto& input : card_kernel.mutable_args_def()->input_defs())
          if (input.dtype == key.dtype()) input.dtype = dtype;
        by_key[{backend, key.layout(), dtype}] = card_kernel;
      };
      add(key.dtype());
      if (key.dtype() != phi::DataType::FLOAT32 || name.rfind("rnn", 0) == 0) continue;  // CUDA's has no half either
      for (auto half : {phi::DataType::FLOAT16, phi::DataType::BFLOAT16})
        if (!by_key.count({phi::Backend::CPU, key.layout(), half})) add(half);
    }
  }
}
