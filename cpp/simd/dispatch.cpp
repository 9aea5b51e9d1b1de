#include "simd/dispatch.hpp"

#include <atomic>
#include <stdexcept>

#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

namespace phylodep {

#define PHYLODEP_DECLARE(target) \
  namespace target {             \
  extern const Kernels kKernels; \
  }
PHYLODEP_DECLARE(baseline)
PHYLODEP_DECLARE(avx2)
PHYLODEP_DECLARE(avx_vnni)
PHYLODEP_DECLARE(avx512)
PHYLODEP_DECLARE(avx512_vnni)
PHYLODEP_DECLARE(neon)
PHYLODEP_DECLARE(neon_dotprod)

namespace {

#if defined(__x86_64__)

// Not every compiler's own test knows of it.
bool has_avx_vnni() {
  unsigned features = 0;
  unsigned unused = 0;
  return __get_cpuid_count(7, 1, &features, &unused, &unused, &unused) != 0 &&
         (features & (1U << 4U)) != 0;
}

void add_fast_tables(std::vector<const Kernels*>& tables) {
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl")) {
    if (__builtin_cpu_supports("avx512vnni")) tables.push_back(&avx512_vnni::kKernels);
    tables.push_back(&avx512::kKernels);
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    if (has_avx_vnni()) tables.push_back(&avx_vnni::kKernels);
    tables.push_back(&avx2::kKernels);
  }
}

#elif defined(__aarch64__)

bool has_dot_products() {
#if defined(__ARM_FEATURE_DOTPROD) || defined(__APPLE__)
  return true;  // Every Arm Mac has them.
#elif defined(__linux__)
  return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
#else
  return false;
#endif
}

void add_fast_tables(std::vector<const Kernels*>& tables) {
  if (has_dot_products()) tables.push_back(&neon_dotprod::kKernels);
  tables.push_back(&neon::kKernels);
}

#else

void add_fast_tables(std::vector<const Kernels*>& /*tables*/) {}

#endif

// The fastest first.
std::vector<const Kernels*> available() {
  std::vector<const Kernels*> tables;
  add_fast_tables(tables);
  tables.push_back(&baseline::kKernels);
  return tables;
}

std::atomic<const Kernels*>& selected() {
  static std::atomic<const Kernels*> table{available().front()};
  return table;
}

}  // namespace

const Kernels& kernels() { return *selected().load(std::memory_order_relaxed); }

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const Kernels* table : available()) names.emplace_back(table->name);
  return names;
}

void select_instruction_set(const std::string& name) {
  for (const Kernels* table : available()) {
    if (name == table->name) {
      selected() = table;
      return;
    }
  }
  throw std::invalid_argument("this processor has no instruction set named " + name);
}

}  // namespace phylodep
