# Run with cmake -P: the choice of GPU architectures.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/Architectures.cmake)

function(expect found wanted)
  if(NOT found STREQUAL wanted)
    message(SEND_ERROR "got ${found}, and not ${wanted}")
  endif()
endfunction()

set(cuda_12_0 50 52 53 60 61 62 70 72 75 80 86 87 89 90)
set(cuda_13_0 75 80 86 87 88 89 90 100 110 103 120 121)

bbppi_every_architecture("${cuda_12_0}" chosen)
expect("${chosen}" "75-real;80-real;86-real;90")
bbppi_every_architecture("${cuda_13_0}" chosen)
expect("${chosen}" "75-real;80-real;86-real;90-real;100-real;110-real;120")

function(expect_local capabilities wanted)
  bbppi_local_architectures("${cuda_12_0}" "${capabilities}" chosen)
  expect("${chosen}" "${wanted}")
endfunction()
expect_local("9.0\n9.0\n" 90)
expect_local("8.9\n6.1\n7.5\n" "75;89")
expect_local("12.0\n" 90)
expect_local("6.1\n" 75-virtual)
expect_local("" 75-virtual)
expect_local("Failed to initialize NVML: Driver/library version mismatch\nNVML library version: 580.9\n"
             75-virtual)

function(expect_from_ampere architectures wanted)
  bbppi_architectures_from_ampere("${architectures}" chosen)
  expect("${chosen}" "${wanted}")
endfunction()
expect_from_ampere("75-real;90-real;120" "90-real;120")
expect_from_ampere("75;90-real" "90-real;80-virtual")
expect_from_ampere(75-virtual 80-virtual)
expect_from_ampere(75-real 80-virtual)
expect_from_ampere(native native)
