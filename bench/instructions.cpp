// A plugin for QEMU 7 that prints how many instructions a program ran. See arm.py.
#include <cstddef>
#include <cstdint>
#include <cstdio>

// Debian ships no header for these.
extern "C" {
struct Block;
void qemu_plugin_register_vcpu_tb_trans_cb(std::uint64_t id, void (*)(std::uint64_t, Block*));
void qemu_plugin_register_vcpu_tb_exec_inline(Block*, int add, void* total, std::uint64_t amount);
void qemu_plugin_register_atexit_cb(std::uint64_t id, void (*)(std::uint64_t, void*), void*);
std::size_t qemu_plugin_tb_n_insns(const Block*);

int qemu_plugin_version = 1;

int qemu_plugin_install(std::uint64_t id, const void*, int, char**) {
  static unsigned long long total = 0;
  qemu_plugin_register_vcpu_tb_trans_cb(id, [](std::uint64_t, Block* block) {
    qemu_plugin_register_vcpu_tb_exec_inline(block, 0, &total, qemu_plugin_tb_n_insns(block));
  });
  qemu_plugin_register_atexit_cb(
      id, [](std::uint64_t, void*) { std::fprintf(stderr, "%llu\n", total); }, nullptr);
  return 0;
}
}
