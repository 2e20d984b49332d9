// The cards' collective library, in NCCL's place. Processes exchange data through files in a temporary folder.
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>
#include <string>
#include <vector>

#include "stand_in.h"

struct C_CCLComm_st {
  std::string folder;
  size_t size, rank, exchanges = 0;

  // Every rank's bytes, in order.
  std::vector<char> gather(const void* data, size_t bytes) {
    auto start = folder + "/" + std::to_string(exchanges++) + ".", own = start + std::to_string(rank);
    std::ofstream(own + "~").write(static_cast<const char*>(data), bytes);
    std::filesystem::rename(own + "~", own);
    std::vector<char> all(size * bytes);
    for (size_t peer = 0; peer < size; peer++) {
      auto path = start + std::to_string(peer);
      for (int waited = 0; !std::filesystem::exists(path); waited++, usleep(1000))
        if (waited > 60000) abort();
      std::ifstream(path).read(all.data() + peer * bytes, bytes);
    }
    return all;
  }
};

namespace {

constexpr size_t NAME_BYTES = 512;

size_t bytes_of(size_t count, C_DataType type) {
  return count * (type == INT64 || type == FLOAT64 ? 8 : type == INT32 || type == FLOAT32 ? 4 : 1);
}

template <typename T>
C_Status reduce(const std::vector<char>& all, void* to, size_t count, C_CCLReduceOp op) {
  auto *given = reinterpret_cast<const T*>(all.data());
  auto* result = static_cast<T*>(to);
  for (size_t n = 0; n < all.size() / sizeof(T); n++) {
    T &a = result[n % count], b = given[n];
    a = n < count ? b : op == SUM ? a + b : op == PRODUCT ? a * b : op == MAX ? std::max(a, b) : std::min(a, b);
  }
  return C_SUCCESS;
}

}  // namespace

void add_collectives(C_DeviceInterface& api) {
  api.xccl_get_unique_id_size = [](size_t* bytes) { return *bytes = NAME_BYTES, C_SUCCESS; };
  api.xccl_get_unique_id = [](C_CCLRootId* id) {
    auto* name = strncpy(static_cast<char*>(id->data), (std::filesystem::temp_directory_path() / "cardsXXXXXX").c_str(), NAME_BYTES);
    return mkdtemp(name) ? C_SUCCESS : C_FAILED;
  };
  api.xccl_comm_init_rank = [](size_t size, C_CCLRootId* id, size_t rank, C_CCLComm* comm) {
    *comm = new C_CCLComm_st{static_cast<char*>(id->data), size, rank};
    char card = stand_in_active_card();
    auto cards = (*comm)->gather(&card, 1);
    return std::set(cards.begin(), cards.end()).size() == size ? C_SUCCESS : C_FAILED;  // NCCL too refuses a shared card
  };
  api.xccl_destroy_comm = [](C_CCLComm) { return C_SUCCESS; };
  api.xccl_group_start = api.xccl_group_end = [] { return C_SUCCESS; };
  api.xccl_all_gather = [](void* from, void* to, size_t count, C_DataType type, C_CCLComm comm, C_Stream) {
    auto all = comm->gather(from, bytes_of(count, type));
    return memcpy(to, all.data(), all.size()), C_SUCCESS;
  };
  api.xccl_broadcast = [](void* data, size_t count, C_DataType type, size_t root, C_CCLComm comm, C_Stream) {
    size_t bytes = bytes_of(count, type);
    return memcpy(data, comm->gather(data, bytes).data() + root * bytes, bytes), C_SUCCESS;
  };
  api.xccl_all_reduce = [](void* from, void* to, size_t count, C_DataType type, C_CCLReduceOp op, C_CCLComm comm,
                           C_Stream) {
    auto all = comm->gather(from, bytes_of(count, type));
    if (type == INT32 || type == INT64) return (type == INT32 ? reduce<int> : reduce<long>)(all, to, count, op);
    return (type == FLOAT32 ? reduce<float> : reduce<double>)(all, to, count, op);
  };
}
