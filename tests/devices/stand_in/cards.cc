// The cards: their memory, their copies, and which one is active.
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "paddle/phi/backends/device_ext.h"
#include "stand_in.h"

extern "C" {
void (*stand_in_watcher)(int event, const char* kernel) = nullptr;
}

void note(Event event, const char* kernel) {
  if (stand_in_watcher) stand_in_watcher(event, kernel);
}

bool may_use_cards() {
  static pid_t first_user = getpid();
  return first_user == getpid();
}

namespace {

thread_local int active_card = 0;

template <typename... Ignored>
C_Status succeed(Ignored...) {
  return C_SUCCESS;
}

template <typename Handle>
C_Status make_handle(C_Device, Handle* handle) {
  *handle = reinterpret_cast<Handle>(8);
  return C_SUCCESS;
}

C_Status allocate(C_Device, void** memory, size_t bytes) {
  return posix_memalign(memory, 256, bytes + 256) ? C_FAILED : C_SUCCESS;
}

C_Status release(C_Device, void* memory, size_t) {
  free(memory);
  return C_SUCCESS;
}

// Whatever devices and stream come first, a copy ends in the same three arguments.
template <int event, typename... Leading>
struct Copy {
  static C_Status run(Leading..., void* to, const void* from, size_t bytes) {
    if (!may_use_cards()) return C_FAILED;
    if (event >= 0) note(static_cast<Event>(event));
    memmove(to, from, bytes);
    return C_SUCCESS;
  }
};
constexpr int BETWEEN_CARDS = -1;

}  // namespace

extern "C" int stand_in_active_card() { return active_card; }
extern "C" void stand_in_activate(int card) { active_card = card; }

extern "C" void InitPlugin(CustomRuntimeParams* params) {
  PADDLE_CUSTOM_RUNTIME_CHECK_VERSION(params);
  params->device_type = const_cast<char*>("npu");
  params->sub_device_type = const_cast<char*>("v0");
  auto& api = *params->interface;
  memset(&api, 0, sizeof api);
  api.size = sizeof api;

  api.initialize = api.finalize = succeed;
  api.init_device = api.deinit_device = api.synchronize_device = succeed;
  api.set_device = [](C_Device device) { return active_card = device->id, C_SUCCESS; };
  api.get_device = [](C_Device device) { return device->id = active_card, C_SUCCESS; };
  api.get_device_count = [](size_t* count) { return *count = 2, C_SUCCESS; };
  api.get_device_list = [](size_t* cards) { return cards[0] = 0, cards[1] = 1, C_SUCCESS; };
  api.is_float16_supported = api.is_bfloat16_supported = [](C_Device, bool* is) { return *is = true, C_SUCCESS; };

  api.create_stream = make_handle;
  api.create_event = make_handle;
  api.destroy_stream = api.synchronize_stream = api.query_stream = succeed;
  api.destroy_event = api.synchronize_event = api.query_event = succeed;
  api.record_event = api.stream_wait_event = succeed;

  api.device_memory_allocate = api.host_memory_allocate = api.unified_memory_allocate = allocate;
  api.device_memory_deallocate = api.host_memory_deallocate = api.unified_memory_deallocate = release;
  api.device_memory_set = [](C_Device, void* to, unsigned char byte, size_t n) { return memset(to, byte, n), C_SUCCESS; };
  api.device_memory_stats = [](C_Device, size_t* all, size_t* left) { return *all = *left = 4ul << 30, C_SUCCESS; };
  api.device_min_chunk_size = [](C_Device, size_t* bytes) { return *bytes = 256, C_SUCCESS; };

  api.memory_copy_d2h = Copy<READ, C_Device>::run;
  api.memory_copy_h2d = Copy<UPLOAD, C_Device>::run;
  api.memory_copy_d2d = Copy<BETWEEN_CARDS, C_Device>::run;
  api.memory_copy_p2p = Copy<BETWEEN_CARDS, C_Device, C_Device>::run;
  api.async_memory_copy_d2h = Copy<READ, C_Device, C_Stream>::run;
  api.async_memory_copy_h2d = Copy<UPLOAD, C_Device, C_Stream>::run;
  api.async_memory_copy_d2d = Copy<BETWEEN_CARDS, C_Device, C_Stream>::run;
  api.async_memory_copy_p2p = Copy<BETWEEN_CARDS, C_Device, C_Device, C_Stream>::run;

  add_collectives(api);
  register_kernels();
}
