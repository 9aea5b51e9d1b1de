cmake_minimum_required(VERSION 3.20)
project(phylodep LANGUAGES CXX)

option(PHYLODEP_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(NOT CMAKE_CROSSCOMPILING)
  set(interpreter Interpreter)
endif()
find_package(Python REQUIRED COMPONENTS ${interpreter} Development.Module)
set(PYBIND11_USE_CROSSCOMPILING ON)
find_package(pybind11 CONFIG REQUIRED)
find_package(Threads REQUIRED)

if(MSVC)
  message(FATAL_ERROR "phylodep needs GCC or Clang. On Windows, put MinGW-w64 on the PATH.")
endif()

include_directories(cpp)
add_compile_options(-Wall -Wextra)
if(PHYLODEP_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -g1 -O1)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

if(MINGW)
  # Python has none of MinGW's libraries.
  add_link_options(-static)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC does not align the stack for wide vectors on Windows (its bug 54412).
    add_compile_options(-Wa,-muse-unaligned-vector-move)
  endif()
endif()

# NO_EXTRAS turns off link-time optimisation, which could mix the instruction sets.
pybind11_add_module(_core NO_EXTRAS
  cpp/bindings/choose.cpp
  cpp/bindings/decode.cpp
  cpp/bindings/engine.cpp
  cpp/bindings/module.cpp
  cpp/bindings/rules.cpp
  cpp/bindings/sample.cpp
  cpp/bindings/score.cpp
  cpp/bindings/split.cpp
  cpp/bindings/text.cpp
  cpp/choose/bundles.cpp
  cpp/choose/lemmas.cpp
  cpp/decode/decode.cpp
  cpp/decode/eisner.cpp
  cpp/decode/spanning_tree.cpp
  cpp/engine/encoder.cpp
  cpp/engine/input.cpp
  cpp/engine/lstm.cpp
  cpp/engine/packing.cpp
  cpp/engine/parser.cpp
  cpp/engine/summaries.cpp
  cpp/rules/grammar.cpp
  cpp/rules/repair.cpp
  cpp/rules/tree.cpp
  cpp/sample/tree_sampler.cpp
  cpp/score/edge_loss.cpp
  cpp/score/edge_scorer.cpp
  cpp/score/softmax.cpp
  cpp/simd/dispatch.cpp
  cpp/simd/linear.cpp
  cpp/split/chain.cpp
  cpp/split/features.cpp
  cpp/split/lexicon.cpp
  cpp/split/model.cpp
  cpp/text/arcs.cpp
  cpp/text/edits.cpp
  cpp/text/fingerprint.cpp
  cpp/text/layout.cpp
  cpp/text/marks.cpp
  cpp/text/page.cpp
  cpp/text/reader.cpp
  cpp/text/review.cpp
  cpp/text/writer.cpp
)
target_link_libraries(_core PRIVATE Threads::Threads)

# Compiles the one kernel source for an instruction set, in a namespace of that name.
function(add_kernels name header)
  add_library(kernels_${name} OBJECT cpp/simd/kernels.cpp)
  target_compile_definitions(kernels_${name} PRIVATE
    PHYLODEP_TARGET=${name} PHYLODEP_TARGET_HEADER="simd/targets/${header}.hpp")
  target_compile_options(kernels_${name} PRIVATE ${ARGN})
  target_link_libraries(_core PRIVATE kernels_${name})
endfunction()

include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__x86_64__ "" PHYLODEP_X86)
check_cxx_symbol_exists(__aarch64__ "" PHYLODEP_ARM)
add_kernels(baseline portable)
if(PHYLODEP_X86)
  add_kernels(avx2 avx2 -mavx2 -mfma)
  add_kernels(avx_vnni avx2 -mavx2 -mfma -mavxvnni)
  set(avx512_flags -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma)
  add_kernels(avx512 avx512 ${avx512_flags})
  add_kernels(avx512_vnni avx512 ${avx512_flags} -mavx512vnni)
elseif(PHYLODEP_ARM)
  add_kernels(neon neon)
  add_kernels(neon_dotprod neon -march=armv8.2-a+dotprod)
endif()

install(TARGETS _core DESTINATION phylodep)
